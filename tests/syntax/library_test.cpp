#include <filesystem>
#include <fstream>

#include "tests/syntax/fixture.h"

namespace sheave::syntax {

namespace fs = std::filesystem;

std::vector<std::string> modelica_files(const std::string& folder) {
  std::vector<std::string> paths;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.path().extension() == ".mo") paths.push_back(entry.path());
  }
  return paths;
}

namespace {

class Stored : public testing::Test {
 protected:
  Stored() { root = mkdtemp(root.data()); }
  ~Stored() override { fs::remove_all(root); }

  std::string write(const std::string& name, const std::string& text) const {
    const fs::path path = root + "/" + name;
    fs::create_directories(path.parent_path());
    std::ofstream(path) << text;
    return path;
  }

  std::string root = testing::TempDir() + "sheave-XXXXXX";
};

TEST_F(Stored, FilesAndClassesAreParsedOnFirstUse) {
  write("P/package.mo", "package P model Good end Good; model Bad Real; end Bad; end P;");
  write("P/Broken.mo", "this is not Modelica");
  Parsing parsing({.search_path = {root}});
  const Class& package = *parsing.library.top_level(Symbol("P"));
  EXPECT_TRUE(parsing.library.member(package, Symbol("Good"))->body().elements.empty());
  EXPECT_EQ(parsing.messages, "");
  EXPECT_FALSE(parsing.attempt([&] { parsing.library.member(package, Symbol("Bad"))->body(); }));
  EXPECT_FALSE(parsing.attempt([&] { parsing.library.member(package, Symbol("Broken")); }));
}

TEST_F(Stored, TheFirstFolderAndThenTheNewestVersionWins) {
  write("a/P 1.9/package.mo", "package P \"1.9\" end P;");
  write("a/P 1.10/package.mo", "package P \"1.10\" end P;");
  write("b/P.mo", "package P \"b\" end P;");
  Parsing parsing({.search_path = {root + "/a", root + "/b"}});
  EXPECT_EQ(parsing.library.top_level(Symbol("P"))->body().description, "1.10");
}

TEST_F(Stored, UsesPicksAVersion) {
  for (const std::string version : {"3.1", "3.2+build", "3.3", "4.0"}) {
    write("P " + version + "/package.mo",
          fmt::format(R"(package P "{0}" annotation(version = "{0}"); end P;)", version));
  }
  const auto found_for = [&](std::string_view version) {
    Parsing parsing({.search_path = {root}});
    parsing.parse(fmt::format(R"(model M annotation(uses(P(version = "{}"))); end M;)", version));
    const std::string found(parsing.library.top_level(Symbol("P"))->body().description);
    return found + parsing.messages;
  };
  EXPECT_EQ(found_for("3.2"), "3.2+build");
  EXPECT_EQ(found_for("3.0"), "3.3");
  EXPECT_EQ(found_for("2.0"),
            "4.0"
            "1:37 this needs version 2.0 of 'P', but 4.0 was found; Sheave does not convert models between versions");
}

TEST_F(Stored, ModelicaServicesIsAlwaysTheToolsOwn) {
  write("path/ModelicaServices.mo", "package ModelicaServices \"theirs\" end ModelicaServices;");
  write("own/ModelicaServices.mo", "package ModelicaServices \"ours\" end ModelicaServices;");
  Parsing parsing({.search_path = {root + "/path"}, .stdlib = root + "/own"});
  EXPECT_EQ(parsing.library.top_level(Symbol("ModelicaServices"))->body().description, "ours");
}

TEST_F(Stored, ASourceBringsInTheLibraryAroundIt) {
  write("P/package.mo", "package P constant Real c = 1; end P;");
  Parsing parsing;
  parsing.library.add_source(write("P/M.mo", "within P; model M end M;"));
  const Class* package = parsing.library.top_level(Symbol("P"));
  ASSERT_NE(package, nullptr);
  EXPECT_EQ(parsing.library.member(*package, Symbol("M")), parsing.library.source_classes().front().definition);
}

TEST_F(Stored, MembersFollowPackageOrder) {
  write("P/package.mo", "package P model B end B; end P;");
  write("P/A.mo", "within P; model A end A;");
  write("P/C.mo", "within P; model C end C;");
  write("P/package.order", "C\r\nGone\r\nB\r\n");
  Parsing parsing({.search_path = {root}});
  EXPECT_EQ(parsing.library.member_names(*parsing.library.top_level(Symbol("P"))),
            (std::vector{Symbol("C"), Symbol("B"), Symbol("A")}));
}

TEST_F(Stored, AFileMustHoldWhatItsNameAndPlacePromise) {
  write("P/package.mo", "package P end P;");
  write("P/A.mo", "within P; model B end B;");
  write("P/C.mo", "model C end C;");
  Parsing parsing({.search_path = {root}});
  for (const char* name : {"A", "C"}) {
    parsing.attempt([&] { parsing.library.member(*parsing.library.top_level(Symbol("P")), Symbol(name)); });
  }
  EXPECT_EQ(parsing.messages,
            "1:17 this file must hold one class, named 'A' like the file\n"
            "1:1 this file must begin with 'within P;', as it is stored in that package's folder");
}

void load_all(Library& library, const Class* definition) {
  if (definition == nullptr) return;
  for (const Symbol name : library.member_names(*definition)) load_all(library, library.member(*definition, name));
}

/// Every class by lazy loading, and then every file whole.
void expect_parses(const std::string& folder) {
  Parsing lazy({.search_path = {folder}});
  for (const Symbol name : lazy.library.top_level_names()) {
    EXPECT_TRUE(lazy.attempt([&] { load_all(lazy.library, lazy.library.top_level(name)); })) << lazy.messages;
  }
  for (const std::string& path : modelica_files(folder)) {
    Parsing whole;
    EXPECT_TRUE(whole.attempt([&] { whole.library.add_source(path); })) << path << ':' << whole.messages;
  }
}

TEST(Libraries, OurOwnParse) { expect_parses("stdlib"); }

TEST(Libraries, ThoseOnModelicaPathParse) {
  const char* path = std::getenv("MODELICAPATH");
  if (path == nullptr) GTEST_SKIP() << "MODELICAPATH is not set";
  std::istringstream folders(path);
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (fs::is_directory(folder)) expect_parses(folder);
  }
}

}  // namespace
}  // namespace sheave::syntax
