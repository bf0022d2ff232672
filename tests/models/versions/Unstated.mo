model Unstated "It has the names of an older version, but does not say which it uses"
  // options: -L {folder}/Resources
  Plant.Oscillator wave;
  // expect: status 1
  // expect: says annotation(uses(Plant(version = "2")))
end Unstated;
