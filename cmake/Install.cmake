# What `cmake --install` and the packages hold. The program finds ../lib/sheave and ../share/sheave from its own place,
# so these folders are fixed and an installation can be moved.

set(documents share/doc/sheave)
install(TARGETS sheave DESTINATION bin)
install(DIRECTORY stdlib examples DESTINATION share/sheave)
install(DIRECTORY docs DESTINATION ${documents})
install(FILES README.md DESTINATION ${documents} OPTIONAL)
install(FILES LICENSE DESTINATION ${documents} RENAME copyright)

# The notices of what is linked in statically come from the packages that it was taken from.
set(notices
  antlr4=libantlr4-runtime-dev cli11=libcli11-dev fmt=libfmt-dev libffi=libffi-dev libstdc++=libstdc++-12-dev
  llvm=llvm-19-dev pugixml=libpugixml-dev suitesparse=libsuitesparse-dev sundials=libsundials-dev)
foreach(notice ${notices})
  string(REGEX MATCH "(.*)=(.*)" notice ${notice})
  if(EXISTS /usr/share/doc/${CMAKE_MATCH_2}/copyright)
    file(REAL_PATH /usr/share/doc/${CMAKE_MATCH_2}/copyright path)
    install(FILES ${path} DESTINATION ${documents}/licences RENAME ${CMAKE_MATCH_1}.txt)
  else()
    install(CODE "message(WARNING \"The notice of ${CMAKE_MATCH_1} was not found. Add it before you hand this on.\")")
  endif()
endforeach()
foreach(licence Apache-2.0 GPL-3 LGPL-2.1)
  install(FILES /usr/share/common-licenses/${licence} DESTINATION ${documents}/licences RENAME ${licence}.txt OPTIONAL)
endforeach()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME sheave)
set(CPACK_PACKAGE_CONTACT "The Sheave authors")
set(CPACK_PACKAGE_FILE_NAME sheave-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Sheave simulates Modelica 3.6 models, and compiles them to stand-alone\nsimulators and to Functional Mock-up Units.")
# dpkg-shlibdeps finds the libraries that the program is linked with, but neither the one that it loads nor `cc`.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc, libc6-dev, libzip4")
include(CPack)
