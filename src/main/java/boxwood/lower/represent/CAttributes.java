package boxwood.lower.represent;

import boxwood.types.Attribute;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Chooses the attributes that still hold for a declaration once it is in C. */
public final class CAttributes {
  /** Those that Boxwood acts on itself, and those that would warn about code that it writes. */
  private static final Set<String> CONSUMED =
      Set.of(
          "cfa_borrows",
          "cfa_captured",
          "cfa_contained",
          "cfa_converts",
          "cfa_copies",
          "cfa_joins_code",
          "cfa_linkonce",
          "cfa_list",
          "cfa_moves",
          "cfa_relocatable",
          "cfa_stream",
          "cfa_threadprivate",
          "cfa_tied",
          "cfa_transient",
          "cfa_value",
          "cfa_window",
          "cleanup",
          "designated_init",
          "gnu_inline",
          "init_priority",
          "mode",
          "overloadable",
          "transparent_union",
          "vector_size");

  /** Those that count parameters, or promise what a function with a result pointer cannot keep. */
  private static final Set<String> OF_SIGNATURE =
      Set.of(
          "access",
          "alloc_align",
          "alloc_size",
          "assume_aligned",
          "const",
          "format",
          "format_arg",
          "malloc",
          "nonnull",
          "pure",
          "returns_nonnull",
          "warn_unused_result");

  /** Those that belong to the one symbol, and not to a private copy of its code. */
  private static final Set<String> OF_SYMBOL =
      Set.of(
          "alias",
          "constructor",
          "destructor",
          "externally_visible",
          "ifunc",
          "leaf",
          "symver",
          "used",
          "visibility",
          "weak",
          "weakref");

  private static final Set<String> OF_USE = Set.of("deprecated", "unavailable");

  private CAttributes() {}

  public static Attribute named(String name, String... arguments) {
    return new Attribute(name, List.of(arguments));
  }

  /** The attributes of a variable or function, in a list that the caller may extend. */
  public static List<Attribute> ofSymbol(List<Attribute> written, boolean exported) {
    var kept = new ArrayList<Attribute>();
    for (Attribute attribute : written) {
      if (attribute.name().equals("malloc")) {
        // Its arguments name a deallocator, which this unit need not declare.
        kept.add(named("malloc"));
      } else if (exported && isLinkOnce(attribute)) {
        kept.add(named("weak"));
      } else if (!CONSUMED.contains(attribute.name())) {
        kept.add(attribute);
      }
    }
    return kept;
  }

  /** Whether it says how a body is compiled, and so holds for the parts that are outlined too. */
  public static boolean isOfCode(Attribute attribute) {
    return attribute.name().equals("target")
        || attribute.name().equals("optimize")
        || attribute.name().startsWith("no_sanitize");
  }

  private static boolean isLinkOnce(Attribute attribute) {
    return attribute.name().equals("cfa_linkonce");
  }

  public static List<Attribute> ofType(List<Attribute> written) {
    return without(without(written, CONSUMED), OF_USE);
  }

  /** A format's positions move along, past the hidden parameters. */
  public static List<Attribute> forChangedSignature(List<Attribute> attributes, int hidden) {
    List<Attribute> kept = without(attributes, OF_SIGNATURE);
    for (Attribute attribute : attributes) {
      List<String> arguments = attribute.arguments();
      if (attribute.name().equals("format")
          && arguments.size() == 3
          && arguments.stream().skip(1).allMatch(position -> position.matches("\\d{1,4}"))) {
        kept.add(
            named(
                "format",
                arguments.getFirst(),
                shifted(arguments.get(1), hidden),
                shifted(arguments.get(2), hidden)));
      }
    }
    return kept;
  }

  private static String shifted(String position, int hidden) {
    return position.equals("0") ? position : Integer.toString(Integer.parseInt(position) + hidden);
  }

  public static List<Attribute> forCopy(List<Attribute> attributes) {
    return without(attributes, OF_SYMBOL);
  }

  private static List<Attribute> without(List<Attribute> attributes, Set<String> dropped) {
    var kept = new ArrayList<Attribute>();
    for (Attribute attribute : attributes) {
      if (!dropped.contains(attribute.name())) {
        kept.add(attribute);
      }
    }
    return kept;
  }
}
