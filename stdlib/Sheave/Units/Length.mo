within Sheave.Units;
type Length = Real(unit = "m") "Length or position";
