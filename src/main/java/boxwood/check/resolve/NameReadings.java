package boxwood.check.resolve;

import boxwood.check.match.Reading;
import boxwood.check.scope.Entry;
import boxwood.check.state.OpenClosure;
import boxwood.check.state.Site;
import boxwood.diagnostics.Diagnostic;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Remark;
import boxwood.diagnostics.SourceText;
import boxwood.diagnostics.Span;
import boxwood.diagnostics.Suggestions;
import boxwood.diagnostics.UsualHeaders;
import boxwood.syntax.tree.Operator;
import boxwood.target.Target;
import boxwood.typed.Callable;
import boxwood.typed.Enumerator;
import boxwood.typed.Routine;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.typed.Use;
import boxwood.typed.Variable;
import boxwood.types.Assertion;
import boxwood.types.Basic;
import boxwood.types.Bindings;
import boxwood.types.Cost;
import boxwood.types.Forall;
import boxwood.types.Opened;
import boxwood.types.Type;
import boxwood.types.TypeNames;
import boxwood.types.TypeVariable;
import boxwood.types.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The readings of a name. */
public final class NameReadings {

  private final Site site;

  public NameReadings(Site site) {
    this.site = site;
  }

  public List<Reading> readings(Span at, String name) {
    List<Entry> entries = site.scope().lookup(name);
    if (site.isC() && entries.size() > 1) {
      // A C header's function does not see Cforall's overloads.
      entries =
          entries.stream()
              .filter(entry -> entry.at().origin() == SourceText.Origin.SYSTEM)
              .findFirst()
              .map(List::of)
              .orElse(entries);
    }
    entries = entries.size() > 1 ? Entry.unhidden(entries) : entries;
    site.reporter().observer().mentionIfSole(at, entries);
    var readings = new ArrayList<Reading>(entries.size());

    for (Entry entry : entries) {
      Reading reading = reading(at, entry);
      readings.add(
          entries.size() > 1 && entry.isFunction() && isShadowed(entry, entries)
              ? reading.derive(reading.type(), true, Cost.SHADOWED, term -> term)
              : reading);
    }
    if (site.scope().hasPolymorphicPointers()
        && entries.stream().anyMatch(entry -> entry.isFunction() && !entry.clause().isEmpty())) {
      readings.addAll(asPolymorphicPointer(at, name));
    }
    if (Operator.named(name) != null) {
      readings.add(operatorByType(at, name));
    } else if (readings.isEmpty()) {
      Term predefined = predefined(name);
      readings.add(predefined != null ? Reading.of(predefined) : reading(at, builtin(at, name)));
    }
    return readings;
  }

  /**
   * By a local or a member of a {@code with}, or if it is a header's, by the program's variable.
   */
  private static boolean isShadowed(Entry function, List<Entry> entries) {
    Entry nearest = entries.getFirst();
    if (nearest.kind() == Entry.Kind.ALIAS
        || (nearest.symbolOrNull() instanceof Variable variable && variable.owner() != null)) {
      return true;
    }
    return function.at().origin() != SourceText.Origin.USER
        && entries.stream()
            .anyMatch(
                entry ->
                    entry.symbolOrNull() instanceof Variable
                        && entry.at().origin() == SourceText.Origin.USER);
  }

  /** What a name means if nothing declares it. */
  @Nullable
  private Term predefined(String name) {
    boolean isC23 = Target.current().standard().isC23();
    return switch (name) {
      case "__func__", "__FUNCTION__", "__PRETTY_FUNCTION__" -> functionName(name);
      case "nullptr" -> isC23 || !site.isC() ? new Term.Cast(Basic.NULL_POINTER, Terms.ZERO) : null;
      case "true", "false" ->
          isC23 ? Term.IntegerConstant.of(Basic.BOOL, name.equals("true") ? 1 : 0) : null;
      default -> null;
    };
  }

  private Term functionName(String spelling) {
    Routine routine = site.frame().routine();
    if (routine == null) {
      return string("");
    }
    return string(
        spelling.equals("__PRETTY_FUNCTION__")
            ? TypeNames.declaration(routine.type(), routine.name())
            : routine.name());
  }

  public static Term string(String text) {
    var escaped = new StringBuilder();
    for (int index = 0; index < text.length(); index++) {
      char next = text.charAt(index);
      boolean isSafe = next >= ' ' && next != '"' && next != '\\' && next != '?';
      escaped.append(
          isSafe ? String.valueOf(next) : "\\" + (next >> 6) + (next >> 3 & 7) + (next & 7));
    }
    return new Term.StringConstant(
        new Type.Array(Basic.CHAR, new Type.Constant(text.length() + 1)), "\"" + escaped + "\"");
  }

  private Entry builtin(Span at, String name) {
    Entry builtin = BuiltinPrototypes.find(site, name);
    if (builtin == null) {
      throw undeclared(at, name);
    }
    return builtin;
  }

  public Rejection undeclared(Span at, String name) {
    return site.reporter()
        .unlessEcho(
            name,
            () -> {
              Diagnostic error = Diagnostic.error(at, Problem.UNDECLARED, name);
              String similar = Suggestions.nearest(name, site.scope().allNames());
              return UsualHeaders.advise(
                  similar == null ? error : error.withHint(Remark.DID_YOU_MEAN, similar), name);
            });
  }

  public Reading reading(Span at, Entry entry) {
    if (site.frame().isUnevaluated() && entry.symbolOrNull() instanceof Variable variable) {
      // The C compiler will not see this use, and must not call the variable unused.
      variable.annotations().allowUnused();
    }
    if (!entry.isFunction() && site.frame().capturing(entry) != null) {
      return Reading.of(Types.referent(entry.type()), true, _ -> termFor(at, entry))
          .withOrigin(entry, List.of());
    }
    if (!entry.isFunction()) {
      boolean lvalue =
          !(entry.symbolOrNull() instanceof Enumerator)
              && (entry.kind() != Entry.Kind.ALIAS || Terms.isLvalue(entry.term()));
      Reading object = Reading.of(entry, lvalue, _ -> termFor(at, entry));
      return entry.kind() == Entry.Kind.ALIAS && entry.term() instanceof Term.Member member
          ? object.selecting(member.field())
          : object;
    }
    Opened opened = Opened.of(Objects.requireNonNull(entry.callable()));
    Reading reading =
        Reading.of(
            opened.type(),
            true,
            outcome -> designator(use(at, entry, outcome.apply(opened.arguments()))));
    return reading.withOrigin(entry, List.of()).demanding(entry.clause(), opened.arguments());
  }

  private static Term designator(Use use) {
    return new Term.Dereference(
        use.type(), new Term.FunctionAddress(new Type.Pointer(use.type()), use));
  }

  /**
   * An operator has too many overloads to list. As a value it is whichever one has the type that
   * the context wants, which is what an assertion asks.
   */
  private Reading operatorByType(Span at, String name) {
    var function = new TypeVariable("F", TypeVariable.Kind.FUNCTION, false);
    var clause = new Forall(List.of(function), List.of(new Assertion(at, name, function, null)));
    site.scope().noteAsserted(name);
    Type open = function.openCopy();
    Reading.Builder builder =
        outcome -> {
          Type wanted = outcome.apply(open);
          return new Term.FunctionAddress(
              new Type.Pointer(wanted),
              new AssertionSolver(site, at).witnesses(clause, List.of(wanted)).getFirst());
        };
    return Reading.combining(
            List.of(), new Type.Pointer(open), false, Cost.POLYMORPHIC, Bindings.EMPTY, builder)
        .demanding(clause, List.of(open));
  }

  /** A function with its final type arguments. */
  public Use use(Span at, Entry entry, List<Type> typeArguments) {
    entry.requireUsable(at);
    var target = (Callable) entry.symbol();
    if (target instanceof Routine routine) {
      site.agenda().require(routine);
    }
    Forall clause = entry.clause();
    var use =
        new Use(
            target,
            typeArguments,
            clause.assertions().isEmpty()
                ? List.of()
                : new AssertionSolver(site, at).witnesses(clause, typeArguments));
    site.reporter().observer().mention(at, entry, use);
    return use;
  }

  /** The term for anything but a function. */
  public Term termFor(Span at, Entry entry) {
    entry.requireUsable(at);
    site.reporter().observer().mention(at, entry, null);
    OpenClosure closure = site.frame().capturing(entry);
    if (closure != null) {
      return closure.use(at, entry);
    }
    if (entry.kind() == Entry.Kind.ALIAS) {

      return entry.term();
    }
    return switch (entry.symbol()) {
      case Variable variable -> new Term.Load(variable);
      case Enumerator enumerator ->
          new Term.IntegerConstant(enumerator.type().bare(), enumerator.value());
      case Callable getter ->
          site.frame().image(at, new Term.Call(at, new Use(getter), List.of()), Term.Extent.BLOCK);
    };
  }

  /** A polymorphic function stays one only where the context wants a pointer of such a type. */
  private List<Reading> asPolymorphicPointer(Span at, String name) {
    var function = new TypeVariable("F", TypeVariable.Kind.FUNCTION, false);
    var clause =
        new Forall(
            List.of(function), List.of(new Assertion(at, name, new Type.Pointer(function), null)));
    site.scope().noteAsserted(name);
    Type open = function.openCopy();
    Reading.Builder builder =
        outcome ->
            new Term.Call(
                at,
                new AssertionSolver(site, at)
                    .witnesses(clause, List.of(outcome.apply(open)))
                    .getFirst(),
                List.of());
    Reading pointer =
        Reading.combining(
                List.of(), new Type.Pointer(open), false, Cost.UNSAFE, Bindings.EMPTY, builder)
            .demanding(clause, List.of(open));
    // The second is for `&name`.
    return List.of(pointer, pointer.derive(open, true, Cost.UNSAFE, Terms::dereference));
  }
}
