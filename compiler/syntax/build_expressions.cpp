#include <algorithm>
#include <charconv>

#include "compiler/syntax/builder.h"

namespace sheave::syntax {
namespace {

/// From the loosest binding to the tightest (specification 3.2).
enum class Level : std::uint8_t { None, Range, Or, And, Relation, Sum, Product, Power };

struct Infix {
  TokenKind token;
  Level level;
  Operator op;
};

constexpr Infix kInfixes[] = {
    {TokenKind::Plus, Level::Sum, Operator::Add},
    {TokenKind::Minus, Level::Sum, Operator::Subtract},
    {TokenKind::Star, Level::Product, Operator::Multiply},
    {TokenKind::Slash, Level::Product, Operator::Divide},
    {TokenKind::Caret, Level::Power, Operator::Power},
    {TokenKind::DotPlus, Level::Sum, Operator::ElementAdd},
    {TokenKind::DotMinus, Level::Sum, Operator::ElementSubtract},
    {TokenKind::DotStar, Level::Product, Operator::ElementMultiply},
    {TokenKind::DotSlash, Level::Product, Operator::ElementDivide},
    {TokenKind::DotCaret, Level::Power, Operator::ElementPower},
    {TokenKind::And, Level::And, Operator::And},
    {TokenKind::Or, Level::Or, Operator::Or},
    {TokenKind::Less, Level::Relation, Operator::Less},
    {TokenKind::LessEqual, Level::Relation, Operator::LessEqual},
    {TokenKind::Greater, Level::Relation, Operator::Greater},
    {TokenKind::GreaterEqual, Level::Relation, Operator::GreaterEqual},
    {TokenKind::EqualEqual, Level::Relation, Operator::Equal},
    {TokenKind::NotEqual, Level::Relation, Operator::NotEqual},
    {TokenKind::Colon, Level::Range, {}},
};

const Infix& infix(TokenKind token) {
  return *std::find_if(std::begin(kInfixes), std::end(kInfixes), [&](const Infix& row) { return row.token == token; });
}

}  // namespace

/// Gives a flat list of operands and operators its structure, one function for each level of the specification's
/// grammar.
class Builder::Precedence {
 public:
  Precedence(Builder& builder, Grammar::SimpleExpressionContext& node) : builder_(builder), node_(node) {}

  const Expr* range() {
    const Expr* start = disjunction();
    if (level() != Level::Range) return start;
    take();
    const Expr* step = nullptr;
    const Expr* stop = disjunction();
    if (level() == Level::Range) {
      take();
      step = std::exchange(stop, disjunction());
    }
    if (level() == Level::Range) {
      throw Error(Code::Syntax, builder_.place(take()), "a range has at most three parts, 'start:step:stop'");
    }
    return builder_.make<Range>(from(start->place), start, step, stop);
  }

 private:
  using Parse = const Expr* (Precedence::*)();

  Grammar::OperandContext& operand() const { return *node_.operands[at_]; }
  /// Of the operator after the current operand.
  Level level() const { return at_ < node_.operators.size() ? infix(kind(node_.operators[at_])).level : Level::None; }
  /// Up to the end of the current operand.
  TextRange from(Place begin) const { return {begin, builder_.end(operand().stop)}; }
  antlr4::Token* take() { return node_.operators[at_++]; }

  const Expr* chain(const Expr* first, Level wanted, Parse parse) {
    if (level() != wanted) return first;
    std::vector<Chain::Link> links;
    while (level() == wanted) {
      antlr4::Token* op = take();
      links.push_back({infix(kind(op)).op, builder_.place(op), (this->*parse)()});
    }
    return builder_.make<Chain>(from(first->place), first, builder_.context_.arena.copy(links));
  }

  const Expr* binary(Level wanted, Parse parse, std::string_view remedy) {
    const Expr* left = (this->*parse)();
    if (level() != wanted) return left;
    antlr4::Token* op = take();
    const Expr* right = (this->*parse)();
    if (level() == wanted) {
      antlr4::Token* second = take();
      throw Error(Code::Syntax, builder_.place(second), "'{}' cannot follow '{}' without parentheses; {}",
                  builder_.text(second), builder_.text(op), remedy);
    }
    return builder_.make<Binary>(from(left->place), infix(kind(op)).op, builder_.place(op), left, right);
  }

  const Expr* disjunction() { return chain(conjunction(), Level::Or, &Precedence::conjunction); }
  const Expr* conjunction() { return chain(negation(), Level::And, &Precedence::negation); }

  const Expr* negation() {
    antlr4::Token* prefix = std::exchange(operand().negation, nullptr);
    const Expr* value = binary(Level::Relation, &Precedence::sum, "to test two things write 'a < b and b < c'");
    return prefix != nullptr ? builder_.make<Unary>(from(builder_.place(prefix)), Operator::Not, value) : value;
  }

  const Expr* sum() {
    antlr4::Token* sign = std::exchange(operand().sign, nullptr);
    const Expr* first = product();
    if (sign != nullptr) first = builder_.make<Unary>(from(builder_.place(sign)), infix(kind(sign)).op, first);
    return chain(first, Level::Sum, &Precedence::product);
  }

  const Expr* product() { return chain(power(), Level::Product, &Precedence::power); }
  const Expr* power() { return binary(Level::Power, &Precedence::primary, "write '(a^b)^c' or 'a^(b^c)'"); }

  const Expr* primary() {
    // The levels that may have a prefix have taken it.
    if (antlr4::Token* prefix = operand().negation != nullptr ? operand().negation : operand().sign) {
      throw Error(Code::Syntax, builder_.place(prefix),
                  "'{0}' cannot directly follow '{1}'; put it in parentheses with its operand, as in 'a {1} ({0} b)'",
                  builder_.text(prefix), builder_.text(node_.operators[at_ - 1]));
    }
    return builder_.primary(&operand());
  }

  Builder& builder_;
  Grammar::SimpleExpressionContext& node_;
  std::size_t at_ = 0;
};

const Expr* Builder::expression(Grammar::ExpressionContext* node) {
  if (node == nullptr) return nullptr;
  if (node->simple != nullptr) return simple_expression(node->simple);
  auto value = node->values.begin();
  const auto branches = map(
      node->conditions, [&](auto* condition) { return IfExpr::Branch{expression(condition), expression(*value++)}; });
  return make<IfExpr>(range(node), branches, expression(node->otherwise));
}

const Expr* Builder::simple_expression(Grammar::SimpleExpressionContext* node) {
  Grammar::OperandContext* first = node->operands.front();
  if (node->operators.empty() && first->negation == nullptr && first->sign == nullptr) return primary(first);
  return Precedence(*this, *node).range();
}

const Expr* Builder::primary(Grammar::OperandContext* node) {
  if (node->literal != nullptr) return literal(node->literal);
  if (node->reference != nullptr) {
    const Reference* result = reference(node->reference);
    if (node->arguments == nullptr) return result;
    return call(result, node->arguments);
  }
  if (node->builtin != nullptr) {
    const TextRange where = range(node->builtin);
    const auto* part = context_.arena.make<Reference::Part>(symbol(node->builtin), where.begin);
    return call(make<Reference>(where, List<Reference::Part>(part, 1), false), node->arguments);
  }
  if (node->group != nullptr) return group(node);
  if (kind(node->open) == TokenKind::LeftBracket) {
    return make<Matrix>({place(node->open), end(node->stop)}, list(node->rows->nodes));
  }
  const Exprs elements = expressions(node->elements);
  if (node->indices != nullptr && elements.size() > 1) {
    throw Error(Code::Syntax, elements[1]->place,
                "an array with 'for' has one expression, as in '{{i^2 for i in 1:n}}'");
  }
  return make<Array>({place(node->open), end(node->stop)}, elements, for_indices(node->indices));
}

const Expr* Builder::literal(antlr4::Token* token) {
  switch (kind(token)) {
    case TokenKind::Number:
      return number(token);
    case TokenKind::String:
      return make<StringLiteral>(range(token), string(token));
    case TokenKind::LastIndex:
      return context_.arena.make<Expr>(Node<ExprKind>{ExprKind::End, place(token), end(token)});
    default:
      return make<BooleanLiteral>(range(token), kind(token) == TokenKind::True);
  }
}

const Expr* Builder::number(antlr4::Token* token) {
  const std::string_view digits = text(token);
  const char* end = digits.data() + digits.size();
  std::int64_t integer = 0;
  const auto [stop, failure] = std::from_chars(digits.data(), end, integer);
  if (stop == end && failure == std::errc{}) return make<IntegerLiteral>(range(token), integer);
  double real = 0;  // It stays so for a number too small to represent.
  const bool in_range = std::from_chars(digits.data(), end, real).ec == std::errc{};
  if (!in_range && digits.find('-') == std::string_view::npos) {
    throw Error(Code::Limit, place(token), "this number is over the limit of a Real, about 1.8e308");
  }
  return make<RealLiteral>(range(token), real);
}

const Expr* Builder::group(Grammar::OperandContext* node) {
  const Place where = place(node->group->start);
  const auto& items = node->group->items;
  const Expr* result =
      items.size() == 1 && items[0]->value != nullptr ? expression(items[0]->value) : tuple(node->group);
  if (node->subscripts != nullptr)
    result = make<Index>({where, end(node->subscripts->stop)}, result, subscripts(node->subscripts));
  if (node->field == nullptr) return result;
  result = make<Field>({where, end(node->field->name)}, result, identifier(node->field->name));
  if (node->field->subscripts == nullptr) return result;
  return make<Index>({where, end(node->stop)}, result, subscripts(node->field->subscripts));
}

const Expr* Builder::tuple(Grammar::OutputListContext* node) {
  const Exprs elements = map(node->items, [&](auto* item) { return expression(item->value); });
  return make<Tuple>(range(node), elements.size() == 1 && elements[0] == nullptr ? Exprs{} : elements);
}

const Reference* Builder::reference(Grammar::ComponentReferenceContext* node) {
  const auto parts = map(node->parts, [&](auto* part) {
    return Reference::Part{symbol(part->name), place(part->name), subscripts(part->subscripts)};
  });
  return make<Reference>(range(node), parts, node->global != nullptr);
}

const Call* Builder::call(const Reference* function, Grammar::CallArgumentsContext* node) {
  std::vector<const Expr*> positional;
  std::vector<NamedArgument> named;
  for (Grammar::CallArgumentContext* item : node->items) {
    antlr4::Token* start = item->start;
    if (item->second != nullptr) {
      if (kind(start) != TokenKind::Ident || start != item->first->stop) {
        throw Error(Code::Syntax, place(start), "an argument's name is one identifier; to compare values write '=='");
      }
      named.push_back({symbol(start), place(start), argument_value(item->second)});
    } else if (named.empty()) {
      positional.push_back(argument_value(item->first));
    } else {
      throw Error(Code::Syntax, place(start), "this argument needs a name, since it follows the named argument '{}'",
                  named.back().name.str());
    }
  }
  if (node->indices != nullptr && (positional.size() != 1 || !named.empty())) {
    throw Error(Code::Syntax, place(node->start), "a call with 'for' has one argument, as in 'sum(x[i] for i in 1:n)'");
  }
  Arena& arena = context_.arena;
  return make<Call>({function != nullptr ? function->place : Place{}, end(node->stop)}, function,
                    arena.copy(positional), arena.copy(named), for_indices(node->indices));
}

const Expr* Builder::argument_value(Grammar::ArgumentValueContext* node) {
  if (node->value != nullptr) return expression(node->value);
  const Call* bound = call(nullptr, node->arguments);
  if (!bound->arguments.empty()) {
    throw Error(Code::Syntax, bound->arguments[0]->place,
                "the arguments of a function that is passed on need names, as in 'function f(a = 1)'");
  }
  return make<PartialCall>(range(node), name(node->function), bound->named);
}

Exprs Builder::expressions(Grammar::ExpressionListContext* node) {
  if (node == nullptr) return {};
  return list(node->nodes);
}

Exprs Builder::subscripts(Grammar::ArraySubscriptsContext* node) {
  if (node == nullptr) return {};
  return map(node->items, [&](auto* item) -> const Expr* {
    if (item->value != nullptr) return expression(item->value);
    return context_.arena.make<Expr>(Node<ExprKind>{ExprKind::Colon, place(item->start), end(item->start)});
  });
}

List<ForIndex> Builder::for_indices(Grammar::ForIndicesContext* node) {
  if (node == nullptr) return {};
  return map(node->items,
             [&](auto* item) { return ForIndex{symbol(item->name), place(item->name), expression(item->range)}; });
}

Name Builder::name(Grammar::DottedNameContext* node) {
  if (node == nullptr) return {};
  return {map(node->parts, [&](antlr4::Token* part) { return identifier(part); })};
}

Name Builder::name(Grammar::TypeSpecifierContext* node) {
  if (node == nullptr) return {};
  return {name(node->name).parts, node->global != nullptr};
}

Symbol Builder::symbol(antlr4::Token* token) {
  const std::string_view written = text(token);
  if (written.front() != '\'' || written.find('\\') == std::string_view::npos) return Symbol(written);
  std::string plain;
  for (std::size_t i = 0; i < written.size(); ++i) {
    if (written[i] == '\\' && written[++i] != '?' && written[i] != '"') plain += '\\';
    plain += written[i];
  }
  return Symbol(plain);
}

std::string_view Builder::string(antlr4::Token* token) {
  constexpr std::string_view kEscapes = "'\"?\\abfnrtv";
  constexpr std::string_view kMeanings = "'\"?\\\a\b\f\n\r\t\v";
  const std::string_view written = text(token).substr(1, text(token).size() - 2);
  if (written.find('\\') == std::string_view::npos) return written;
  std::string value;
  for (std::uint32_t i = 0; i < written.size(); ++i) {
    if (written[i] != '\\') {
      value += written[i];
    } else if (const std::size_t escape = kEscapes.find(written[i + 1]); escape != std::string_view::npos) {
      value += kMeanings[escape];
      ++i;
    } else {
      context_.diagnostics.warning(Error(Code::Syntax, place(token), R"(a backslash in a string is written '\\')"));
      value += '\\';
    }
  }
  return keep(value);
}

std::string_view Builder::keep(const std::string& text) { return {context_.arena.copy(text).data(), text.size()}; }

}  // namespace sheave::syntax
