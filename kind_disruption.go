package machinespec

func disruptionRow() row { return row{} }
