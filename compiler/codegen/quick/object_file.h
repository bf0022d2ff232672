#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sheave::codegen::quick {

/// The parts of a relocatable ELF file for x86-64.
struct ObjectFile {
  enum class Scope : std::uint8_t { File, Program, World };
  enum class Home : std::uint8_t { Elsewhere, Code, Data };

  struct Symbol {
    std::string name;
    Scope scope = Scope::World;
    Home home = Home::Elsewhere;
    std::size_t start = 0, size = 0;
  };
  /// A place that the linker fills in.
  struct Reference {
    std::size_t at;
    std::uint32_t symbol, type;
    std::int64_t addend;
  };
  struct Section {
    std::string bytes;
    std::vector<Reference> references;
  };

  Section code, data;
  std::vector<Symbol> symbols;

  std::string bytes() const;
};

template <class Plain>
void append(std::string& bytes, const Plain& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

inline void pad(std::string& bytes, std::size_t alignment) {
  bytes.resize((bytes.size() + alignment - 1) / alignment * alignment);
}

}  // namespace sheave::codegen::quick
