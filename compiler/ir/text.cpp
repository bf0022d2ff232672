#include "compiler/ir/text.h"

#include <algorithm>
#include <cstdio>

#include "compiler/ir/builtins.h"

namespace sheave::ir {
namespace {

constexpr std::int64_t kWidest = 10'000;

template <class... Arguments>
std::optional<std::string> c_format(const std::string& format, Arguments... arguments) {
  const int length = std::snprintf(nullptr, 0, format.c_str(), arguments...);
  if (length < 0 || length > kWidest) return std::nullopt;
  std::string text(static_cast<std::size_t>(length), ' ');
  std::snprintf(text.data(), text.size() + 1, format.c_str(), arguments...);
  return text;
}

/// Specification 3.7.1: C's conversion specification, without the % and without a length.
std::optional<std::string> with_format(const Expr* value, const std::string& format) {
  if (format.empty() || format.find_first_not_of("-+ #0123456789.") != format.size() - 1) return std::nullopt;
  const char conversion = format.back();
  if (std::string_view("feEgG").find(conversion) != std::string_view::npos)
    return c_format("%" + format, value->number());
  const auto whole = value->type->kind == TypeKind::Real ? to_integer(value->real) : value->integer;
  if (!whole) return std::nullopt;
  if (conversion == 'c') return c_format("%" + format, static_cast<int>(*whole));
  if (std::string_view("diouxX").find(conversion) == std::string_view::npos) return std::nullopt;
  return c_format("%" + format.substr(0, format.size() - 1) + "ll" + conversion, static_cast<long long>(*whole));
}

std::optional<std::string> unpadded(const Expr* value, std::int64_t digits) {
  switch (value->type->kind) {
    case TypeKind::Real:
      return c_format("%.*g", static_cast<int>(std::min(digits, kWidest)), value->real);
    case TypeKind::Boolean:
      return value->integer ? "true" : "false";
    case TypeKind::String:
      return *value->text;
    case TypeKind::Enumeration:
      return value->type->literals[static_cast<std::size_t>(value->integer - 1)].str();
    default:
      return std::to_string(value->integer);
  }
}

}  // namespace

std::optional<std::string> text_of_literals(Exprs operands) {
  if (operands.size() == 2) return with_format(operands[0], *operands[1]->text);
  auto text = unpadded(operands[0], operands[3]->integer);
  const std::int64_t width = operands[1]->integer;
  if (!text || width > kWidest) return std::nullopt;
  if (width > std::ssize(*text)) {
    text->insert(operands[2]->integer ? text->size() : 0, static_cast<std::size_t>(width) - text->size(), ' ');
  }
  return text;
}

}  // namespace sheave::ir
