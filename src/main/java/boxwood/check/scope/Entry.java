package boxwood.check.scope;

import boxwood.diagnostics.Diagnostic;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Remark;
import boxwood.diagnostics.SourceText;
import boxwood.diagnostics.Span;
import boxwood.syntax.tree.Operator;
import boxwood.typed.Callable;
import boxwood.typed.Routine;
import boxwood.typed.Symbol;
import boxwood.typed.Term;
import boxwood.typed.Variable;
import boxwood.types.Attribute;
import boxwood.types.Conversions;
import boxwood.types.Cost;
import boxwood.types.Forall;
import boxwood.types.Type;
import boxwood.types.TypeNames;
import boxwood.types.TypeVariable;
import boxwood.types.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** One meaning of a name in expressions. */
public final class Entry {
  public enum Kind {
    WRITTEN,
    GENERATED,
    /** An operator on built-in types, made for the operands in hand. */
    INTRINSIC,
    ASSUMED,
    /** A member opened by {@code with}, or the value of a dimension. */
    ALIAS
  }

  private final Kind kind;
  private final Span at;
  private final String name;
  @Nullable private final Operator operator;
  private final Type type;
  @Nullable private Symbol symbol;
  @Nullable private Term term;
  private Cost surcharge = Cost.ZERO;
  @Nullable private Defaults defaults;
  private int sequence;
  private boolean hidesEveryType;
  private int hiddenFrom = Integer.MAX_VALUE;
  @Nullable private Span definition;
  @Nullable private Remark deletion;
  @Nullable private Supplier<Optional<Diagnostic>> validation;
  private BooleanSupplier mayValidate = () -> true;
  @Nullable private Diagnostic defect;
  @Nullable private Signature signature;

  private Entry(Kind kind, Span at, String name, Type type) {
    this.kind = kind;
    this.at = at;
    this.name = name;
    this.operator = Operator.named(name);
    this.type = type;
  }

  public static Entry of(Kind kind, Symbol symbol, Type type) {
    var entry = new Entry(kind, symbol.at(), symbol.name(), type);
    entry.symbol = symbol;
    return entry;
  }

  public static Entry written(Symbol symbol) {
    return of(Kind.WRITTEN, symbol, symbol.type());
  }

  public static Entry alias(Span at, String name, Term term) {
    var entry = new Entry(Kind.ALIAS, at, name, term.type());
    entry.term = term;
    return entry;
  }

  /** The surcharge is what the polymorphic declaration that this one stands for would cost. */
  public static Entry intrinsic(Operator operator, Type.Function type, Cost surcharge) {
    var entry = new Entry(Kind.INTRINSIC, Span.BUILT_IN, operator.identifier(), type);
    entry.surcharge = surcharge;
    return entry;
  }

  /** The same function, but an error to choose, and chosen only if nothing else fits. */
  public Entry deletedCopy(Remark reason) {
    var copy = of(kind, symbol(), type);
    copy.deletion = reason;
    copy.surcharge = Conversions.LAST_RESORT;
    return copy;
  }

  public Kind kind() {
    return kind;
  }

  public Span at() {
    return at;
  }

  public String name() {
    return name;
  }

  /** The operator that its name spells. */
  @Nullable
  public Operator operator() {
    return operator;
  }

  /** Whether it is a constructor, a destructor or a plain assignment. */
  public boolean isLifetime() {
    return Operator.isLifetime(operator);
  }

  public Type type() {
    return kind == Kind.WRITTEN ? symbol().type() : type;
  }

  public boolean isFunction() {
    return type instanceof Type.Function && !(symbol instanceof Variable) && kind != Kind.ALIAS;
  }

  /** The type of the function that this is, points to or refers to. */
  @Nullable
  public Type.Function callable() {
    return Types.functionIn(type());
  }

  /** The clause that a use must satisfy, which may hold more than the type shows. */
  public Forall clause() {
    if (isFunction()) {
      return symbol instanceof Callable callable ? callable.type().forall() : Forall.NONE;
    }
    Type.Function pointed = callable();
    return pointed == null ? Forall.NONE : pointed.forall();
  }

  /** Absent only from intrinsics and aliases. */
  public Symbol symbol() {
    return Objects.requireNonNull(symbol);
  }

  @Nullable
  public Symbol symbolOrNull() {
    return symbol;
  }

  /** What an alias stands for. */
  public Term term() {
    return Objects.requireNonNull(term);
  }

  public Cost surcharge() {
    return surcharge;
  }

  @Nullable
  public Defaults defaults() {
    return defaults;
  }

  public void setDefaults(@Nullable Defaults declared) {
    defaults = declared;
  }

  /** Whether it hides the outer variables of its name, even those of other types. */
  public boolean hidesEveryType() {
    return hidesEveryType;
  }

  public void hideEveryType() {
    hidesEveryType = true;
  }

  public int sequence() {
    return sequence;
  }

  void setSequence(int number) {
    sequence = number;
  }

  boolean isVisibleAt(int limit) {
    return sequence <= limit && (hiddenFrom == Integer.MAX_VALUE || limit < hiddenFrom);
  }

  void hideFrom(int number) {
    hiddenFrom = number;
  }

  /** Where it was defined, if it has been. */
  @Nullable
  public Span definition() {
    return definition;
  }

  public void define(Span place) {
    definition = place;
  }

  public void delete(Remark reason) {
    deletion = reason;
  }

  /** Has the body of a generated function checked when that first matters. */
  public void validateWith(Supplier<Optional<Diagnostic>> check) {
    validation = check;
  }

  public void postponeValidation(BooleanSupplier ready) {
    mayValidate = ready;
  }

  /** Why a generated function has no body. While its body is being checked it counts as sound. */
  @Nullable
  public Diagnostic defect() {
    Supplier<Optional<Diagnostic>> check = validation;
    if (check != null && mayValidate.getAsBoolean()) {
      validation = null;
      defect = check.get().orElse(null);
    }
    return defect;
  }

  /**
   * Whether it is a library function that fits any arguments, so that its failure tells nothing.
   */
  public boolean isCatchAll() {
    Type.Function function = callable();
    if (function == null || at().isBuiltIn() || at().origin() != SourceText.Origin.LIBRARY) {
      return false;
    }
    return function.parameters().stream()
        .allMatch(parameter -> Types.referent(parameter).bare() instanceof TypeVariable);
  }

  public boolean isDeleted() {
    return deletion != null || defect() != null;
  }

  /** Refuses a use of a deleted declaration. */
  public void requireUsable(Span use) {
    if (!isDeleted()) {
      return;
    }
    var error = Diagnostic.error(use, Problem.DELETED, this);
    if (defect != null) {
      throw new Rejection(
          error.withNote(at, Remark.CANNOT_BE_GENERATED).withNote(defect.at(), defect.message()));
    }
    error = error.withNote(at, Objects.requireNonNull(deletion));
    for (Attribute attribute :
        symbol instanceof Routine routine
            ? routine.annotations().attributes()
            : List.<Attribute>of()) {
      if (attribute.name().equals("unavailable") && attribute.arguments().size() == 1) {
        error = error.withHint(Remark.ADVICE, attribute.arguments().getFirst().replace("\"", ""));
      }
    }
    throw new Rejection(error);
  }

  /** The entries come innermost first. */
  public static List<Entry> unhidden(List<Entry> entries) {
    var visible = new ArrayList<Entry>(entries.size());
    boolean hides = false;
    for (Entry entry : entries) {
      if (!hides || entry.isFunction()) {
        visible.add(entry);
      }
      hides |= entry.hidesEveryType();
    }
    return visible;
  }

  public Signature signature() {
    if (signature == null) {
      signature = new Signature(name, type);
    }
    return signature;
  }

  @Override
  public String toString() {
    return TypeNames.declaration(type(), name);
  }

  /** clang lets functions with this attribute overload, as its {@code <tgmath.h>} needs. */
  public boolean isOverloadable() {
    return symbol instanceof Routine routine
        && Attribute.has(routine.annotations().attributes(), "overloadable");
  }
}
