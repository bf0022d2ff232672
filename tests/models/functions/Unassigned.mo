package Unassigned "Parts of a function's variables that nothing assigns (specification 12.4.4)"
  record Pair
    Real a, b;
    Real c = 3;
  end Pair;

  function half "It leaves b"
    input Real x;
    output Pair pair;
  algorithm
    pair.a := x;
  end half;

  model ProtectedSum "The sum was never set to zero"
    function total
      input Real x;
      output Real y;
    protected
      Real sum;
    algorithm
      sum := sum + x; // expect: here
      y := sum;
    end total;
    Real y = total(time);
    // expect: status 1
    // expect: says reads 'sum' without having assigned it
  end ProtectedSum;

  model OnlyWhenReached
    function late
      input Real x;
      output Real y;
    protected
      Real w[3];
    algorithm
      for i in 1:2 loop
        w[i] := x;
      end for;
      y := w[2];
      if x > 0.5 then
        y := w[3]; // expect: here
      end if;
    end late;
    Real y = late(time);
    // expect: status 3
    // expect: says reads 'w[3]' without having assigned it
  end OnlyWhenReached;

  model FieldFromACall
    function other
      input Real x;
      output Real y;
    protected
      Pair pair;
    algorithm
      pair := half(x);
      y := pair.a + pair.c;
      y := y + pair.b; // expect: here
    end other;
    Real y = other(time);
    // expect: status 1
    // expect: says reads 'pair.b' without having assigned it
  end FieldFromACall;

  model ElementOfAnOutput
    function rotation
      input Real x;
      output Real m[2, 2]; // expect: here
    algorithm
      m[1, :] := {cos(x), sin(x)};
      m[2, 2] := cos(x);
    end rotation;
    Real m[2, 2] = rotation(time);
    // expect: status 1
    // expect: says without having assigned its output 'm[2,1]'
  end ElementOfAnOutput;

  model FieldOfAnOutput
    Pair pair = half(time); // expect: here
    // expect: says never assigns 'pair.b'
    // expect: value pair.c at 1 = 3 +- 0
  end FieldOfAnOutput;

  model Recursive
    function halved
      input Real x;
      output Pair pair;
    algorithm
      if x > 1 then
        pair := halved(x/2);
        pair.b := pair.b + 1;
      else
        pair := Pair(x, 0);
      end if;
    end halved;
    Pair pair = halved(6 + time);
    // expect: value pair.b at 1 = 3 +- 0
    // expect: silent
  end Recursive;

  model Legal "An earlier turn, a default, a size, and a field that is passed on but not read"
    function first
      input Pair pair;
      output Real a = pair.a;
    end first;
    function differences
      input Real x[3];
      output Real d[3];
    protected
      Real before, spare[2];
      Pair pair;
    algorithm
      for i in 1:3 loop
        if i > 1 then
          d[i] := x[i] - before;
        end if;
        before := x[i];
      end for;
      pair := half(x[1]);
      d[1] := first(pair) + pair.c + size(spare, 1);
    end differences;
    Real d[3] = differences({time, 3*time, 7*time});
    // expect: value d[1] at 1 = 6 +- 1e-12
    // expect: value d[3] at 1 = 4 +- 1e-12
    // expect: silent
  end Legal;
end Unassigned;
