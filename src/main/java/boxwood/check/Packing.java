package boxwood.check;

import java.util.ArrayDeque;
import java.util.Deque;

/** Follows {@code #pragma pack}. */
final class Packing {
  private final Deque<Long> saved = new ArrayDeque<>();
  private long limit;

  /** The greatest alignment that a member may have, or 0 for no limit. */
  long limit() {
    return limit;
  }

  /** Returns whether the directive was a {@code #pragma pack}. */
  boolean follow(String directive) {
    String text = directive.replace(" ", "").replace("\t", "").strip();
    String start = "#pragmapack(";
    if (!text.startsWith(start) || !text.endsWith(")")) {
      return false;
    }
    for (String word : text.substring(start.length(), text.length() - 1).split(",", -1)) {
      switch (word) {
        case "push" -> saved.push(limit);
        case "pop" -> limit = saved.isEmpty() ? 0 : saved.pop();
        case "", "0" -> limit = 0;
        case "1", "2", "4", "8", "16" -> limit = Long.parseLong(word);
        default -> {}
      }
    }
    return true;
  }
}
