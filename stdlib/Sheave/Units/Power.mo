within Sheave.Units;
type Power = Real(unit = "W") "Power";
