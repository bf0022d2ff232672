#include "compiler/codegen/quick/object_file.h"

#include <elf.h>

#include <array>
#include <cstring>
#include <string_view>

namespace sheave::codegen::quick {
namespace {

enum SectionNumber : std::uint8_t { Null, Code, Data, CodeLinks, DataLinks, Stack, Symbols, Names, Sections };
constexpr std::size_t kAlignment = 16;

class ElfWriter {
 public:
  explicit ElfWriter(const ObjectFile& object) : object_(object), numbers_(object.symbols.size()) {}

  std::string write() && {
    add(Code, ".text", {.sh_type = SHT_PROGBITS, .sh_flags = SHF_ALLOC | SHF_EXECINSTR}, object_.code.bytes);
    add(Data, ".data.rel.ro", {.sh_type = SHT_PROGBITS, .sh_flags = SHF_ALLOC | SHF_WRITE}, object_.data.bytes);
    add(Stack, ".note.GNU-stack", {.sh_type = SHT_PROGBITS}, "");
    // ELF wants the local symbols first.
    const std::uint32_t locals = list_symbols(true);
    list_symbols(false);
    add(Symbols, ".symtab",
        {.sh_type = SHT_SYMTAB, .sh_link = Names, .sh_info = locals, .sh_entsize = sizeof(Elf64_Sym)}, symbols_);
    add_links(CodeLinks, ".rela.text", Code, object_.code);
    add_links(DataLinks, ".rela.data.rel.ro", Data, object_.data);
    add(Names, ".strtab", {.sh_type = SHT_STRTAB}, names_);
    pad(file_, kAlignment);
    const Elf64_Ehdr header{.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                            .e_type = ET_REL,
                            .e_machine = EM_X86_64,
                            .e_version = EV_CURRENT,
                            .e_shoff = file_.size(),
                            .e_ehsize = sizeof(Elf64_Ehdr),
                            .e_shentsize = sizeof(Elf64_Shdr),
                            .e_shnum = Sections,
                            .e_shstrndx = Names};
    append(file_, headers_);
    std::memcpy(file_.data(), &header, sizeof header);
    return std::move(file_);
  }

 private:
  std::uint32_t name(std::string_view text) {
    const auto start = static_cast<std::uint32_t>(names_.size());
    names_.append(text).push_back('\0');
    return start;
  }

  void add(SectionNumber number, std::string_view title, Elf64_Shdr header, const std::string& content) {
    pad(file_, kAlignment);
    header.sh_name = name(title);
    header.sh_offset = file_.size();
    header.sh_size = content.size();
    header.sh_addralign = kAlignment;
    headers_.at(number) = header;
    file_ += content;
  }

  /// Gives the number of the next.
  std::uint32_t list_symbols(bool local) {
    const auto next = [&] { return static_cast<std::uint32_t>(symbols_.size() / sizeof(Elf64_Sym)); };
    for (std::size_t i = 0; i < numbers_.size(); ++i) {
      const ObjectFile::Symbol& symbol = object_.symbols[i];
      if ((symbol.scope == ObjectFile::Scope::File) != local) continue;
      Elf64_Sym entry{.st_name = name(symbol.name), .st_value = symbol.start, .st_size = symbol.size};
      if (symbol.home != ObjectFile::Home::Elsewhere) {
        const bool is_code = symbol.home == ObjectFile::Home::Code;
        entry.st_shndx = is_code ? Code : Data;
        entry.st_info = is_code ? STT_FUNC : STT_OBJECT;
      }
      entry.st_info |= ELF64_ST_INFO(local ? STB_LOCAL : STB_GLOBAL, 0);
      entry.st_other = symbol.scope == ObjectFile::Scope::Program ? STV_HIDDEN : STV_DEFAULT;
      numbers_[i] = next();
      append(symbols_, entry);
    }
    return next();
  }

  void add_links(SectionNumber number, std::string_view title, SectionNumber target,
                 const ObjectFile::Section& section) {
    std::string links;
    for (const ObjectFile::Reference& each : section.references) {
      append(links, Elf64_Rela{each.at, ELF64_R_INFO(numbers_[each.symbol], each.type), each.addend});
    }
    add(number, title, {.sh_type = SHT_RELA, .sh_link = Symbols, .sh_info = target, .sh_entsize = sizeof(Elf64_Rela)},
        links);
  }

  const ObjectFile& object_;
  std::vector<std::uint32_t> numbers_;  ///< Of the object's symbols, in the file.
  std::array<Elf64_Shdr, Sections> headers_{};
  std::string file_ = std::string(sizeof(Elf64_Ehdr), '\0');
  std::string symbols_ = std::string(sizeof(Elf64_Sym), '\0');
  std::string names_ = std::string(1, '\0');
};

}  // namespace

std::string ObjectFile::bytes() const { return ElfWriter(*this).write(); }

}  // namespace sheave::codegen::quick
