package machinespec

func installerRow() row { return row{} }
