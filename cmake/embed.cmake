# Writes OUTPUT, a C file that holds each of FILES under its path relative to ROOT.
list(SORT FILES)
set(entries "")
foreach(file IN LISTS FILES)
  file(RELATIVE_PATH path "${ROOT}" "${file}")
  file(READ "${file}" bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND entries "    {\"${path}\", \"${bytes}\"},\n")
endforeach()
file(WRITE "${OUTPUT}"
     "#include \"base/embedded.h\"\n\nconst EmbeddedFile EMBEDDED_FILES[] = {\n${entries}    {0},\n};\n")
