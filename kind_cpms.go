package machinespec

func cpmsRow() row { return row{} }
