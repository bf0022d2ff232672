# The parser that ANTLR generates from the grammar, and the generated lexer that the tests compare Sheave's own with.

find_program(ANTLR4_PROGRAM antlr4 REQUIRED)
find_path(ANTLR4_INCLUDE_DIR antlr4-runtime.h PATH_SUFFIXES antlr4-runtime REQUIRED)
find_library(ANTLR4_STATIC_LIBRARY libantlr4-runtime.a REQUIRED)
find_library(ANTLR4_SHARED_LIBRARY antlr4-runtime REQUIRED)
find_library(UUID_LIBRARY uuid REQUIRED)

set(generated ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(
  OUTPUT ModelicaLexer.cpp ModelicaLexer.h ModelicaParser.cpp ModelicaParser.h
  COMMAND ${ANTLR4_PROGRAM} -Dlanguage=Cpp -Werror -no-listener -no-visitor -package sheave::syntax -o ${generated}
          ModelicaLexer.g4 ModelicaParser.g4
  DEPENDS ModelicaLexer.g4 ModelicaParser.g4
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMENT "Generating the Modelica parser")

add_library(sheave_grammar STATIC ${generated}/ModelicaParser.cpp)
target_include_directories(sheave_grammar SYSTEM PUBLIC ${ANTLR4_INCLUDE_DIR} ${generated})
target_compile_options(sheave_grammar PRIVATE -w -fno-char8_t)
# Debian's static runtime starts faster, but cannot go into a shared object.
set(in_program $<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>)
target_link_libraries(sheave_grammar
  PRIVATE sheave_options
  INTERFACE $<IF:${in_program},${ANTLR4_STATIC_LIBRARY},${ANTLR4_SHARED_LIBRARY}> ${UUID_LIBRARY})

add_library(sheave_reference_lexer STATIC EXCLUDE_FROM_ALL ${generated}/ModelicaLexer.cpp)
target_compile_options(sheave_reference_lexer PRIVATE -w -fno-char8_t -O0)
target_link_libraries(sheave_reference_lexer PUBLIC sheave_grammar)
