# shellcheck shell=sh disable=SC2154
# What the launcher and tools/build-compiler share. Both set $home and $build first.

jar=$build/boxwood.jar
cache=$build/boxwood.aot
# Its time is when the last build began. Its lines are the home, the JDK and the JDK's version.
stamp=$build/boxwood.stamp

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

# An empty cache file records that this JVM could not make one.
cache_is_settled() {
  [ -f "$cache" ] || [ "${BOXWOOD_QUICK:-}" = 1 ]
}

# In the C locale Java garbles file names that are not ASCII. The driver gives LC_ALL back to its children.
# Whatever survives one collection is part of a tree, so it is moved just once. Untouched heap costs nothing.
exec_java() {
  set -- -XX:+UseParallelGC -XX:ParallelGCThreads=2 -XX:+AlwaysTenure -XX:SurvivorRatio=100 -XX:-UseAdaptiveSizePolicy \
    -Xms640m -Xmn192m -XX:+UseTransparentHugePages "$@"
  set -- -Xlog:disable -XX:-UsePerfData -cp "$jar" \
    "-Dboxwood.home=$home" "-Dboxwood.build=$build" "-Dboxwood.locale=${LC_ALL:-}" "$@"
  export LC_ALL=C.UTF-8
  exec "$jdk/bin/java" "$@"
}
