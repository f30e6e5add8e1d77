package machinespec

func kmetalRow() row { return row{} }
