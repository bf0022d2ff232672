package StandardTables "The standard library's own C code, built from its sources"
  model OverTime
    // needs: Modelica
    Modelica.Blocks.Sources.CombiTimeTable table(table = [0, 0; 1, 2; 1, 5; 2, 5]);
    Real area(start = 0, fixed = true);
  equation
    der(area) = table.y[1];
    // expect: value area at 2 = 6 +- 1e-4
    annotation(experiment(StopTime = 2));
  end OverTime;

  model OneAndTwoDimensions
    // needs: Modelica
    Modelica.Blocks.Tables.CombiTable1Ds line(table = [0, 1; 2, 5], u = time);
    Modelica.Blocks.Tables.CombiTable2Ds plane(table = [0, 0, 1; 0, 0, 10; 2, 2, 12], u1 = time, u2 = 0.5);
    Real slope = der(line.y[1]);
    // expect: value line.y[1] at 1 = 3 +- 1e-12
    // expect: value slope at 1 = 2 +- 1e-12
    // expect: value plane.y at 1 = 6 +- 1e-12
  end OneAndTwoDimensions;

  model FromFile
    // needs: Modelica
    Modelica.Blocks.Tables.CombiTable1Ds line(tableOnFile = true, tableName = "line", u = time,
      fileName = Modelica.Utilities.Files.loadResource("modelica://StandardTables/Resources/line.txt"));
    // expect: value line.y[1] at 1 = 4 +- 1e-12
  end FromFile;

  model MissingFile
    // needs: Modelica
    Modelica.Blocks.Tables.CombiTable1Ds line(tableOnFile = true, tableName = "line", u = time, fileName = "absent.txt");
    // expect: status 1
    // expect: says absent.txt
  end MissingFile;

  model StringsAndMatrices
    // needs: Modelica
    parameter Integer n = Modelica.Utilities.Strings.length("ab");
    Real x[n] = Modelica.Math.Matrices.solve([1, 2; 0, 4], {5, 8}*time);
    // expect: value x[1] at 1 = 1 +- 1e-12
    // expect: value x[2] at 1 = 2 +- 1e-12
  end StringsAndMatrices;
end StandardTables;
