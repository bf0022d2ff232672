package Records "Records, their constructors and overloaded operators (specification 12.6 and 14)"
  record Point
    Real x;
    Real y = 2*x;
  end Point;

  record Series
    parameter Integer n;
    Real values[n];
  end Series;

  operator record Money
    Integer cents;

    encapsulated operator 'constructor'
      import Records.Money;
      function fromCents
        input Integer cents;
        output Money money(cents = cents);
      algorithm
      end fromCents;
    end 'constructor';

    encapsulated operator function '0'
      import Records.Money;
      output Money nothing = Money(0);
    algorithm
    end '0';

    encapsulated operator function '+'
      import Records.Money;
      input Money a;
      input Money b;
      output Money total = Money(a.cents + b.cents);
    algorithm
    end '+';

    encapsulated operator '-'
      import Records.Money;
      function negate
        input Money a;
        output Money debt = Money(-a.cents);
      algorithm
      end negate;
      function subtract
        input Money a;
        input Money b;
        output Money rest = Money(a.cents - b.cents);
      algorithm
      end subtract;
    end '-';

    encapsulated operator function 'String'
      import Records.Money;
      input Money a;
      output String text = String(a.cents) + "c";
    algorithm
    end 'String';
  end Money;

  model DefaultsFollowArguments
    Point p = Point(time);
    Point q = Point(y = 5, x = 1);
    // expect: value p.y at 1 = 2 +- 1e-9
    // expect: value q.y at 1 = 5 +- 1e-9
  end DefaultsFollowArguments;

  model SizedByAField
    function mean
      input Series s;
      output Real y = sum(s.values)/s.n;
    end mean;
    Real y = mean(Series(3, {1, 2, 6*time}));
    // expect: value y at 1 = 3 +- 1e-9
  end SizedByAField;

  model FieldsOfAnArray
    Point p[2] = {Point(1), Point(time)};
    Real y = p.x*p.y;
    // expect: value y at 1 = 4 +- 1e-9
  end FieldsOfAnArray;

  model CastFromAModel
    model Mover
      Real x = 3*time;
      Real other = 1;
    end Mover;
    Mover one;
    Mover several[2];
    Point p = Point(one);
    Point q[2] = Point(several);
    // expect: value p.y at 1 = 6 +- 1e-9
    // expect: value q[2].x at 1 = 3 +- 1e-9
  end CastFromAModel;

  model Operators
    function total
      input Money amounts[:];
      output Money all = sum(amounts);
    algorithm
    end total;
    parameter Money prices[3] = {Money(100), Money(20), Money(3)};
    parameter Money none[0];
    Money paid = total({prices[1], Money(integer(2.5*time))});
    // expect: value paid.cents at 1 = 102 +- 0
  equation
    assert(String(sum(prices) - 23) == "100c", "the second operand is constructed");
    assert(String(-prices[2]) == "-20c", "one operand");
    assert(String(sum(none)) == "0c" and String(total(none)) == "0c", "an empty sum");
  end Operators;

  model MissingOperator
    parameter Money price = Money(5);
    Money square = price*price;  // expect: here
    // expect: status 1
    // expect: code operator
  end MissingOperator;

  model MissingField
    Point p = Point(y = 1);  // expect: here
    // expect: status 1
    // expect: says needs a value for 'x'
  end MissingField;

  model ConstantFields "They take no part in an equation or an assignment"
    record Reading
      Real value;
      constant Integer channel = 4;
    end Reading;
    function read
      input Real x;
      output Reading reading;
    algorithm
      reading.value := x*reading.channel;
    end read;
    Reading equated;
    Reading assigned;
    // expect: value equated.value at 1 = 4 +- 1e-9
    // expect: value assigned.value at 1 = 8 +- 1e-9
  equation
    equated = read(time);
  algorithm
    assigned := read(2*time);
  end ConstantFields;
end Records;
