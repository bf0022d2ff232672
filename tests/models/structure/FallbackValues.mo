model FallbackValues "Without a start value, the value closest to zero within the bounds stands in (specification 4.8)"
  type Gear = enumeration(reverse, neutral, first);
  parameter Real least = 1;
  Real above(min = least, fixed = true), below(max = -2), around(min = -1, max = 1, fixed = true);
  Integer count(min = 3, fixed = true), assumed(max = -3);
  Gear gear(min = Gear.neutral, fixed = true);
  Real held(min = 4);
equation
  der(above) = 1;
  der(below) = -1;
  der(around) = 0;
  when time > 0.5 then
    count = pre(count) + 1;
    assumed = pre(assumed) - 1;
    gear = Gear.first;
  end when;
algorithm
  if time < 0.5 then
    held := 5;
  end if;
  // options: --set least=2
  // expect: value above at 1 = 3 +- 1e-9
  // expect: value below at 1 = -3 +- 1e-9
  // expect: value around at 1 = 0 +- 0
  // expect: value count at 1 = 4 +- 0
  // expect: value assumed at 1 = -4 +- 0
  // expect: value gear at 0.2 = 2 +- 0
  // expect: value held at 1 = 4 +- 0
end FallbackValues;
