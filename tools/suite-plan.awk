# Says how to build each test of an upstream-style suite; see tools/run-suite.
# Input: the suite's Makefile.am, then the test names. Output: NAME|MODE|SOURCES|FLAGS.

function canonical(name) {
  gsub(/[-\/]/, "_", name)
  return name
}

function is_listed(name, variable) {
  return index(" " variables[variable] " ", " " name " ") > 0
}

function read_recipe(    word) {
  for (word = 1; word <= NF; word++) {
    if ($word ~ /^-(D|Wno-)/) {
      rule_flags[target] = rule_flags[target] " " $word
    } else if ($word == "-include") {
      rule_flags[target] = rule_flags[target] " -include " $(word + 1)
    } else if ($word ~ /CFACOMPILE_SYNTAX/) {
      syntax_only[target] = 1
    }
  }
}

# Returns the rule that builds a test, and leaves what "%" stands for in `stem`.
function find_rule(name,    rule, pattern) {
  if (name in rule_source) {
    return name
  }
  for (rule in rule_source) {
    if (rule != "%" && split(rule, pattern, "%") == 2 && name ~ ("^" pattern[1] ".+" pattern[2] "$")) {
      stem = substr(name, length(pattern[1]) + 1, length(name) - length(pattern[1]) - length(pattern[2]))
      return rule
    }
  }
  return ""
}

FILENAME == ARGV[1] {
  if (/^\t/) {
    if (target != "") {
      read_recipe()
    }
  } else if (/^[A-Za-z0-9_]+ *=/) {
    variable = $0
    sub(/ *=.*/, "", variable)
    variables[variable] = substr($0, index($0, "=") + 1)
    target = ""
  } else if ($2 == ":" && $3 ~ /\.cfa$/) {
    target = $1
    rule_source[target] = $3
  } else {
    target = ""
  }
  next
}

{
  rule = find_rule($0)
  sources = rule == "" ? $0 ".cfa" : rule_source[rule]
  sub(/%/, stem, sources)
  if ((canonical($0) "_SOURCES") in variables) {
    sources = variables[canonical($0) "_SOURCES"]
    gsub(/[^ ]+\.h(fa)?( |$)/, "", sources)
  }
  mode = "run"
  if ((rule in syntax_only) || is_listed($0, "SYNTAX_ONLY_CODE")) {
    mode = "check"
  } else if (is_listed($0, "GENERATED_CODE")) {
    mode = "compile"
  }
  print $0 "|" mode "|" sources "|" (rule == "" ? "" : rule_flags[rule]) " " variables[canonical($0) "_FLAGSLD"]
}
