package Carried "Models whose FMUs must carry external state, files or libraries"
  class History
    extends ExternalObject;
    function constructor
      output History history;
    external "C" history = history_new() annotation(Include = "#include \"history.c\"");
    end constructor;
    function destructor
      input History history;
    external "C" history_free(history) annotation(Include = "#include \"history.c\"");
    end destructor;
  end History;

  model Remembering "Sums its input every 0.1 s"
    impure function sum
      input History history;
      input Real value;
      output Real total;
    external "C" total = history_sum(history, value) annotation(Include = "#include \"history.c\"");
    end sum;
    History history = History();
    input Real u(start = 1);
    discrete output Real total(start = 0, fixed = true);
  equation
    when {sample(0.05, 0.1), u > 5} then
      total = sum(history, u);
    end when;
  end Remembering;

  model Counting "Its count is a static variable"
    function next
      output Integer n;
    external "C" annotation(Include = "static int next(void) { static int n; return ++n; }");
    end next;
    input Boolean u(start = false);
    output Integer n(start = 0, fixed = true);
  equation
    when u then
      n = next();
    end when;
  end Counting;

  model Drawing "Its state is the C library's"
    impure function rand
      output Integer n;
    external "C";
    end rand;
    output Integer n(start = 0, fixed = true);
  equation
    when time > 0.5 then
      n = rand();
    end when;
  end Drawing;

  model Reading "Reads a file in a folder of resources, and one that a parameter names"
    function locate
      input String address;
      output String path;
    external "builtin" path = loadResource(address);
    end locate;
    impure function read
      input String path;
      output Real number;
    external "C" number = read_number(path) annotation(Include = "#include <stdio.h>
      static double read_number(const char* path) {
        FILE* file = fopen(path, \"r\");
        double number = 0;
        if (!file || fscanf(file, \"%lf\", &number) != 1) ModelicaFormatError(\"cannot read %s\", path);
        fclose(file);
        return number;
      }");
    end read;
    parameter String folder = locate("modelica://Carried/Resources/");
    parameter String chosen = "Carried/Resources/number.txt" annotation(Dialog(loadSelector(caption = "A number")));
    parameter String log = "Carried/package.mo" annotation(Dialog(saveSelector(caption = "Not to be packed")));
    parameter Real first = read(folder + "/number.txt"), second = read(chosen);
    output Real y = first + 10*second;
  end Reading;

  model ReadingLate "Its address is put together while it runs"
    extends Reading(folder = "", first = fetch("number"));
    impure function fetch
      input String name;
      output Real number = read(locate("modelica://Carried/Resources/" + name + ".txt"));
    end fetch;
  end ReadingLate;

  model ReadingByPrefix "The literal ends inside the file's name"
    extends Reading(folder = "", first = fetch("ber"));
    impure function fetch
      input String rest;
      output Real number = read(locate("modelica://Carried/Resources/num" + rest + ".txt"));
    end fetch;
    pure function twice
      input Real x;
      output Real y;
    external "C" annotation(
      Include = "static double twice(double x) { return 2*x; }", IncludeDirectory = "modelica://Carried/Resources/Include");
    end twice;
    output Real z = twice(time);
  end ReadingByPrefix;

  model Linked "Its library needs a second one"
    pure function scaled
      input Real x;
      output Real y;
    external "C" annotation(Library = "scaled");
    end scaled;
    output Real y = scaled(time);
  end Linked;

  model Zigzag "The area under a table, which is 2 after each 4 s"
    Modelica.Blocks.Sources.CombiTimeTable table(table = [0, 0; 1, 1; 2, 0; 3, 1; 4, 0],
      extrapolation = Modelica.Blocks.Types.Extrapolation.Periodic);
    output Real area(start = 0, fixed = true);
  equation
    der(area) = table.y[1];
    annotation(experiment(StopTime = 8));
  end Zigzag;

  model Tables "Each is the line 2*time"
    Modelica.Blocks.Sources.CombiTimeTable loaded(tableOnFile = true, tableName = "line",
      fileName = Modelica.Utilities.Files.loadResource("modelica://Carried/Resources/line.txt"));
    Modelica.Blocks.Tables.CombiTable1Ds named(tableOnFile = true, tableName = "line",
      fileName = "Carried/Resources/line.txt", u = time);
    output Real y = loaded.y[1] + named.y[1];
  end Tables;
end Carried;
