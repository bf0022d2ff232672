#pragma once

#include "ModelicaParser.h"
#include "compiler/syntax/parser.h"

namespace sheave::syntax {

using Grammar = ModelicaParser;

/// Turns the parser's contexts into syntax tree nodes, and refuses what the factored grammar lets through. A function
/// that is given a null context for an optional part returns that part empty.
class Builder {
 public:
  Builder(ParseContext& context, const SourceFile& file) : context_(context), file_(file) {}

  /// From now on a class's `end` may have any name, and each class gets the `errors` that are in it.
  void tolerate(std::vector<TextRange> errors) {
    tolerant_ = true;
    errors_ = std::move(errors);
  }
  bool is_tolerant() const { return tolerant_; }
  void leave_out(TextRange error) { errors_.push_back(error); }

  // build_classes.cpp
  StoredDefinition stored_definition(Grammar::StoredDefinitionContext* node);
  const ClassBody* class_body(Grammar::ClassBodyContext* node, const Class& owner);
  const ClassBody* extends_body(Grammar::ExtendsBodyContext* node, const Class& owner);
  void element(Grammar::ElementContext* node, std::vector<Element*>& out);

  // build_clauses.cpp
  const Clause* equation(Grammar::EquationContext* node);
  const Clause* statement(Grammar::StatementContext* node);

  // build_expressions.cpp
  const Expr* expression(Grammar::ExpressionContext* node);
  Exprs expressions(Grammar::ExpressionListContext* node);

 private:
  class Precedence;

  Class* class_definition(Grammar::ClassDefinitionContext* node);
  Class* class_header(Grammar::ClassPrefixesContext* prefixes, antlr4::Token* name);
  ClassBody* short_body(Grammar::ShortBodyContext* node);
  ClassBody* composition(Grammar::CompositionContext* node, const Class& owner);
  List<TextRange> take_errors(TextRange within);
  const External* external(Grammar::ExternalClauseContext* node);
  void imports(Grammar::ImportClauseContext* node, std::vector<Element*>& out);
  Component* component(Grammar::TypePrefixContext* prefixes, Name type, Grammar::DeclarationContext* declaration,
                       Grammar::DescriptionContext* comment);
  const Constraint* constraint(Grammar::ConstrainingClauseContext* node,
                               Grammar::DescriptionContext* comment = nullptr);
  Element* redeclaration(Grammar::RedeclarationContext* node);
  const Modification* modification(Grammar::ModificationContext* node);
  Modification* class_modification(Grammar::ClassModificationContext* node, bool in_extends = false);
  Argument argument(Grammar::ArgumentContext* node, bool in_extends);
  const Modification* annotation(Grammar::AnnotationClauseContext* node);
  const Modification* merged(const std::vector<Grammar::AnnotationClauseContext*>& annotations);
  std::string_view description(Grammar::DescriptionStringContext* node);

  template <class Context>
  const Clause* control(Context* node);
  template <class Context>
  Clauses body(Context* node);
  const Connect* connect(Grammar::ConnectEquationContext* node, Grammar::DescriptionContext* comment = nullptr);

  const Expr* simple_expression(Grammar::SimpleExpressionContext* node);
  const Expr* primary(Grammar::OperandContext* node);
  const Expr* literal(antlr4::Token* token);
  const Expr* number(antlr4::Token* token);
  const Expr* group(Grammar::OperandContext* node);
  const Expr* tuple(Grammar::OutputListContext* node);
  const Reference* reference(Grammar::ComponentReferenceContext* node);
  const Call* call(const Reference* function, Grammar::CallArgumentsContext* node);
  const Expr* argument_value(Grammar::ArgumentValueContext* node);
  Exprs subscripts(Grammar::ArraySubscriptsContext* node);
  List<ForIndex> for_indices(Grammar::ForIndicesContext* node);
  Name name(Grammar::DottedNameContext* node);
  Name name(Grammar::TypeSpecifierContext* node);
  Symbol symbol(antlr4::Token* token);
  std::string_view string(antlr4::Token* token);
  std::string_view keep(const std::string& text);

  /// EndOfText for null.
  static TokenKind kind(antlr4::Token* token) {
    return token != nullptr ? ParserToken::of(token).kind() : TokenKind::EndOfText;
  }
  Place place(antlr4::Token* token) const { return ParserToken::of(token).token().place(file_); }
  Place end(antlr4::Token* token) const { return ParserToken::of(token).tokens().back().end(file_); }
  TextRange range(antlr4::Token* token) const { return {place(token), end(token)}; }
  TextRange range(const antlr4::ParserRuleContext* node) const { return {place(node->start), end(node->stop)}; }
  std::string_view text(antlr4::Token* token) const { return ParserToken::of(token).token().text(file_); }
  Identifier identifier(antlr4::Token* token) { return {symbol(token), place(token)}; }

  /// A node of the kind T at `where`; `fields` are those that T adds to its base.
  template <class T, class... Fields>
  T* make(TextRange where, Fields... fields) {
    using Base = std::conditional_t<std::is_base_of_v<Expr, T>, Expr,
                                    std::conditional_t<std::is_base_of_v<Clause, T>, Clause, Element>>;
    return context_.arena.make<T>(Base{{T::kKind, where.begin, where.end}}, fields...);
  }

  template <class Item>
  List<Item> list(const Folded<Item>& nodes) {
    if (nodes.refusal) std::rethrow_exception(nodes.refusal);
    return context_.arena.copy(nodes.items);
  }

  /// The list of `convert(item)` for each of `items`.
  template <class Item, class Convert, class T = std::invoke_result_t<Convert, Item>>
  List<T> map(const std::vector<Item>& items, Convert convert) {
    auto* list = static_cast<T*>(context_.arena.allocate(items.size() * sizeof(T)));
    for (std::size_t i = 0; i < items.size(); ++i) new (list + i) T(convert(items[i]));
    return {list, items.size()};
  }

  ParseContext& context_;
  const SourceFile& file_;
  bool tolerant_ = false;
  std::vector<TextRange> errors_;  ///< Those that no class has taken yet.
};

}  // namespace sheave::syntax
