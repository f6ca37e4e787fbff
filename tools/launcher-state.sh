# shellcheck shell=sh disable=SC2154
# What the launcher and tools/build-compiler share. Both set $home and $build first.

jar=$build/boxwood.jar
cache=$build/boxwood.aot
# Its time is when the last build began. Its lines are the home, the JDK and the JDK's version.
stamp=$build/boxwood.stamp

# Whatever survives one collection is part of a tree, so it is moved just once. Untouched heap costs nothing.
collector="-XX:+UseParallelGC -XX:ParallelGCThreads=2 -XX:+AlwaysTenure -XX:SurvivorRatio=100 -XX:-UseAdaptiveSizePolicy"
heap="-Xms640m -Xmn192m"
# The cache is mapped where it was made, so that its pointers need no patching. Its profiles would have
# the JIT compile much that a short run never needs. An EnumSet reflects, which would otherwise generate a class.
# A later JDK may drop any of these options.
start="-XX:+IgnoreUnrecognizedVMOptions -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0
  -XX:-AOTReplayTraining -XX:-AOTRecordTraining -XX:Tier3BackEdgeThreshold=4000
  -Djdk.reflect.useNativeAccessorOnly=true"

is_packaged() {
  [ -x "$home/jvm/bin/java" ]
}

if is_packaged; then
  jar=$home/boxwood.jar
  jdk=$home/jvm
fi

read_stamp() {
  [ -f "$stamp" ] && { IFS= read -r built_home && IFS= read -r jdk && IFS= read -r built_version; } <"$stamp"
}

read_jdk_version() {
  [ -f "$jdk/release" ] || return 1
  while IFS= read -r jdk_version; do
    case $jdk_version in
      JAVA_RUNTIME_VERSION=* | JAVA_VERSION=*) return 0 ;;
    esac
  done <"$jdk/release"
  return 1
}

# Folders count as sources, because deleting a file changes the time of its folder.
jar_is_current() {
  if is_packaged; then
    # An upgrade may keep the jar's time, but not that of its inode.
    read_stamp && [ "$built_home" = "$home" ] && [ -z "$(find "$jar" -cnewer "$stamp")" ]
    return
  fi
  [ -f "$jar" ] && read_stamp && [ "$built_home" = "$home" ] &&
    read_jdk_version && [ "$jdk_version" = "$built_version" ] &&
    { [ -z "${BOXWOOD_JDK:-}" ] || [ "$(readlink -f -- "$BOXWOOD_JDK")" = "$jdk" ]; } &&
    [ -z "$(find "$home/src/main/java" "$home/tools/launcher-state.sh" -newer "$stamp" -print -quit)" ]
}

# Whether `ulimit -v` is in force. Sets $limit, in kilobytes, to no more than is ample.
has_address_limit() {
  # shellcheck disable=SC3045 # every shell that Linux uses has -v
  limit=$(ulimit -v)
  [ "$limit" != unlimited ] && limit=$((limit < ample_limit ? limit : ample_limit))
}
ample_limit=8000000

# An empty cache file records that this JVM could not make one. Making one takes gigabytes of addresses.
cache_is_settled() {
  [ -f "$cache" ] || [ "${BOXWOOD_QUICK:-}" = 1 ] || { has_address_limit && [ "$limit" -lt "$ample_limit" ]; }
}

# Sets a variable, or with no value unsets it. The driver gives its children the user's setting back.
change_setting() {
  changed="${changed:-} $1"
  eval "if [ -n \"\${$1+set}\" ]; then export BOXWOOD_WAS_$1=\"\$$1\"; else unset BOXWOOD_WAS_$1; fi"
  if [ $# -eq 2 ]; then
    export "$1=$2"
  else
    unset "$1"
  fi
}

# Settings that are meant for other Java programs could stop the JVM, and would make it print.
# In the C locale Java garbles file names that are not ASCII.
prepare_for_java() {
  changed=
  for name in JAVA_TOOL_OPTIONS _JAVA_OPTIONS JDK_JAVA_OPTIONS JDK_JAVAC_OPTIONS JDK_AOT_VM_OPTIONS _JAVA_LAUNCHER_DEBUG; do
    change_setting "$name"
  done
  change_setting LC_ALL C.UTF-8
  memory=$heap
  if has_address_limit; then
    # Left alone, the JVM reserves several gigabytes of addresses, and malloc 64 MB for each thread.
    change_setting MALLOC_ARENA_MAX 1
    memory="-Xmx$((limit / 3))k -Xms$((limit / 6))k -Xmn$((limit / 16))k -XX:CompressedClassSpaceSize=64m
      -XX:ReservedCodeCacheSize=32m -XX:ActiveProcessorCount=2 -Dboxwood.stack=$((limit / 8192))"
  fi
}

exec_java() {
  prepare_for_java
  # shellcheck disable=SC2086 # these are lists of options
  exec "$jdk/bin/java" -Xlog:disable -XX:-UsePerfData $start -cp "$jar" \
    "-Dboxwood.home=$home" "-Dboxwood.build=$build" "-Dboxwood.changed=$changed" \
    $collector -XX:+UseTransparentHugePages $memory ${BOXWOOD_JAVA_OPTIONS:-} "$@"
}

# Runs a tool of the JDK other than java itself.
jdk_tool() (
  prepare_for_java
  tool=$1
  shift
  for option in -XX:+UseSerialGC -XX:TieredStopAtLevel=1 $memory; do
    set -- "-J$option" "$@"
  done
  exec "$jdk/bin/$tool" "$@"
)
