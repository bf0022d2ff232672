add_subdirectory(messages)
