# One test for each file of models, or for each folder that has a table of expectations.
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.mo)
foreach(file ${files})
  cmake_path(GET file PARENT_PATH topic)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${topic}/expected.json)
    list(APPEND units ${topic})
  else()
    list(APPEND units ${file})
  endif()
endforeach()
list(REMOVE_DUPLICATES units)
foreach(unit ${units})
  sheave_script_test(models.${unit} run.py ${unit})
endforeach()

# A model's flat text and its built simulator must give the same results as the model.
foreach(via flatten build)
  sheave_script_test(models.via_${via} run.py --via ${via} acceptance cases)
endforeach()
