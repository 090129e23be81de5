# Turns one --help text of CLI11 into a subsection of a manual page.
# An entry's meaning begins at column 31, or on a line of its own where the entry is too long for that.

function roff(text) {
  gsub(/^ +| +$/, "", text)
  gsub(/\\/, "\\e", text)
  gsub(/-/, "\\-", text)
  return "\\&" text
}

function put(term, meaning) {
  # The names of C++ types tell a reader nothing, and every command has --help.
  sub(/ FLOAT:FLOAT UNIT.*/, " TIME", term)
  sub(/ TEXT:\{/, " {", term)
  gsub(/ TEXT(:[A-Z]+)?/, term ~ /^  -/ ? " VALUE" : "", term)
  gsub(/ U?INT(:[A-Z]+)?| FLOAT(:[A-Z]+)?/, " N", term)
  sub(/ REQUIRED/, " (required)", term)
  sub(/ Excludes:.*/, "", term)
  if (term !~ /-h,--help/) printf ".TP\n.B %s\n%s\n", roff(term), roff(meaning)
  entry = ""
}

function flush() { if (entry != "") put(substr(entry, 1, 30), substr(entry, 31)) }

/^Usage: / { used = 1; printf ".SS %s\n%s", roff(substr($0, 8)), summary; next }
!used { summary = summary roff($0) "\n"; next }
/^   / && entry != "" { put(entry, $0); next }
{ flush() }
/^  [^ ]/ { entry = $0; next }
/[^:]$/ { print roff($0) }
END { flush() }
