// The instance tree alone: what it shares, what it leaves unread, and which modifier wins.
#include <gtest/gtest.h>

#include <random>

#include "compiler/instance/lookup.h"
#include "compiler/instance/tree.h"
#include "compiler/syntax/library.h"

namespace sheave::instance {
namespace {

/// A tree whose sizes and conditions are all literals.
class Instantiated final : MessageSink, Evaluator {
 public:
  /// The text must hold a model `M`.
  explicit Instantiated(const std::string& text) {
    library_.add_text("M.mo", text);
    const Symbol name("M");
    model_ = &tree_.instantiate(tree_.find_class({&name, 1}));
  }

  /// Follows names from the model; a number selects an element, from 0.
  Instance& at(const std::vector<std::string>& path) {
    Instance* node = model_;
    for (const std::string& part : path)
      node = std::isdigit(part[0]) != 0 ? &node->elements()[std::stoul(part)] : node->component(Symbol(part));
    return *node;
  }

  Class* class_in(const std::vector<std::string>& path, std::string_view name) {
    Instance& owner = at(path);
    return lookup({&owner, &owner.type()}, Symbol(name), {}).type;
  }

  std::vector<std::string> messages;

 private:
  void report(const Message& message) override { messages.push_back(message.text); }
  Extent extent(Instance& component, std::size_t index) override {
    return {component.dimension(index).expr->as<syntax::IntegerLiteral>().value};
  }
  bool condition(const ScopedExpr& condition) override { return condition.expr->as<syntax::BooleanLiteral>().value; }

  Sources sources_;
  Diagnostics diagnostics_{sources_, *this};
  syntax::Library library_{sources_, diagnostics_};
  Tree tree_{library_, diagnostics_, *this};
  Instance* model_ = nullptr;
};

std::string names_in(Instance& owner) {
  std::string names;
  for (const Instance* component : owner.components()) names += component->name().str();
  return names;
}

TEST(Instance, ListsInheritedComponentsWhereTheExtendsClauseStands) {
  Instantiated tree("model B Real b, c; end B; model M Real a; extends B; Real d if false; Real e; end M;");
  EXPECT_EQ(names_in(tree.at({})), "abce");
}

TEST(Instance, DoesNotLookIntoClassesThatAreNotUsed) {
  const Instantiated tree("model M model Unused extends Missing; end Unused; Real x; end M;");
  EXPECT_EQ(tree.messages.size(), 0U);
}

TEST(Instance, LeavesOutOnlyTheComponentsThatHaveErrors) {
  Instantiated tree("model M Real a; Missing b; Real c(missing = 1); Real d; end M;");
  EXPECT_EQ(tree.messages.size(), 2U);
  EXPECT_EQ(names_in(tree.at({})), "ad");
  EXPECT_THROW(tree.at({"b"}), Reported);
}

TEST(Instance, SelectsEachElementsPartOfAValue) {
  Instantiated tree("record R Real x; end R; model P R r; end P; model M P p[2, 3](r = e); end M;");
  const Binding binding = tree.at({"p", "5", "r", "x"}).binding();
  ASSERT_EQ(binding.selectors.size(), 3U);
  EXPECT_EQ(binding.selectors[0].index, 2);
  EXPECT_EQ(binding.selectors[1].index, 3);
  EXPECT_EQ(binding.selectors[2].field, "x");
  EXPECT_EQ(binding.whole->path(), "p[2,3].r");
}

TEST(Instance, SharesClassesThatDoNotDependOnTheInstance) {
  Instantiated tree(R"(
    package Q constant Real k = 1; end Q;
    model P
      replaceable package Given = Q;
      function free input Real c; output Real y = c; end free;
      function bound output Real y = c; end bound;
      constant Real c = 1;
    end P;
    model M P p[2](redeclare each package Given = Q(k = 2)); end M;)");
  EXPECT_EQ(tree.class_in({"p", "0"}, "Given"), tree.class_in({"p", "1"}, "Given"));
  EXPECT_EQ(tree.class_in({"p", "0"}, "free"), tree.class_in({"p", "1"}, "free"));
  EXPECT_NE(tree.class_in({"p", "0"}, "bound"), tree.class_in({"p", "1"}, "bound"));
}

// Each level wraps the last as a base, a short class or a component, and may give x its own number.
TEST(Instance, TheOutermostModifierWinsHoweverClassesAreNested) {
  std::mt19937 random(7);
  for (int trial = 0; trial < 200; ++trial) {
    std::string text = "model L0 Real x = 0; end L0;";
    std::vector<std::string> path{"x"};
    std::string name = "x";
    int outermost = 0;
    const int levels = 1 + static_cast<int>(random() % 8);
    for (int level = 1; level <= levels; ++level) {
      const bool modifies = random() % 2 == 0;
      if (modifies) outermost = level;
      const std::string modifier = modifies ? fmt::format("({} = {})", name, level) : "";
      const std::string own = level == levels ? "M" : fmt::format("L{}", level);
      if (const auto form = random() % 3; form == 0) {
        text += fmt::format("model {0} extends L{1}{2}; end {0};", own, level - 1, modifier);
      } else if (form == 1) {
        text += fmt::format("model {} = L{}{};", own, level - 1, modifier);
      } else {
        text += fmt::format("model {0} L{1} c{2}; end {0};", own, level - 1, modifier);
        path.insert(path.begin(), "c");
        name.insert(0, "c.");
      }
    }
    Instantiated tree(text);
    EXPECT_EQ(tree.at(path).binding().expr->as<syntax::IntegerLiteral>().value, outermost) << text;
  }
}

}  // namespace
}  // namespace sheave::instance
