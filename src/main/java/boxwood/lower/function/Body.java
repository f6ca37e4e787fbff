package boxwood.lower.function;

import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.SourceText;
import boxwood.diagnostics.Span;
import boxwood.emit.CBasic;
import boxwood.emit.CConstant;
import boxwood.emit.CExpr;
import boxwood.emit.CStmt;
import boxwood.emit.CType;
import boxwood.emit.CUnit;
import boxwood.emit.Debugging;
import boxwood.emit.Name;
import boxwood.lower.build.Closure;
import boxwood.lower.build.Code;
import boxwood.lower.build.Labels;
import boxwood.lower.build.Support;
import boxwood.lower.represent.CAttributes;
import boxwood.lower.represent.CTypes;
import boxwood.lower.represent.Erasure;
import boxwood.lower.specialize.Resolved;
import boxwood.lower.specialize.Version;
import boxwood.target.Target;
import boxwood.typed.Routine;
import boxwood.typed.Statement;
import boxwood.typed.Term;
import boxwood.typed.Use;
import boxwood.types.Attribute;
import boxwood.types.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * One C function in the making. Types that its translators pass around are already substituted,
 * unless a parameter is called {@code written}.
 */
public final class Body {
  public final Output unit;
  public final CTypes types;
  public final Erasure erasure;
  public final Activation activation;
  public final Version version;
  public final Code code;
  public final Labels jumps;

  public final FullExpressions fullExpressions;

  private final Body root;
  private final boolean quiet;
  private final Span start;
  private final List<Name> parameters = new ArrayList<>();
  private final List<Attribute> attributes = new ArrayList<>();
  private Span at;
  private boolean hasCleanups;

  /** Present in the main C function of a routine. */
  @Nullable private Routine routine;

  private Body(Output unit, Activation activation, @Nullable Body whole, Span at, boolean quiet) {
    this(unit, activation, activation.version(), whole, at, quiet);
  }

  private Body(
      Output unit,
      Activation activation,
      Version version,
      @Nullable Body whole,
      Span at,
      boolean quiet) {
    this.unit = unit;
    this.types = unit.types;
    this.erasure = unit.erasure;
    this.activation = activation;
    this.version = version;
    this.quiet = quiet;
    this.start = at;
    this.at = at;
    this.root = whole == null ? this : whole.root;
    Name link = whole == null || whole.activation != activation ? null : Name.constant("link");
    if (link != null) {
      parameters.add(link);
    }
    this.code = new Code(activation.frame(), link);
    if (whole != null) {
      code.continueScopeOf(whole.code);
    }
    this.jumps = new Labels(code);
    this.fullExpressions = new FullExpressions(code, erasure);
  }

  /** The main C function of a routine. A quiet one gets no warnings from the C compiler. */
  public static Body of(Output unit, Activation activation, Span at, boolean quiet) {
    var body = new Body(unit, activation, null, at, quiet);
    body.routine = activation.version().target().routine();
    return body;
  }

  /** A function that belongs to no routine. */
  public static Body standalone(Output unit, Span at) {
    return new Body(unit, new Activation(unit, "helper", new Version(), null), null, at, true);
  }

  /** A function that sees this one's types, and perhaps a frame. */
  public Body helper(@Nullable Activation around) {
    return new Body(
        unit, new Activation(unit, "helper", new Version(), around), version, null, at, true);
  }

  /** Whether this C function has had any code that runs when a scope is left. */
  public boolean hasCleanups() {
    return hasCleanups;
  }

  public void noteCleanup() {
    hasCleanups = true;
  }

  /** An outlined part of this function. Its first parameter is the address of the frame. */
  public Body part() {
    return new Body(unit, activation, this, at, quiet);
  }

  /**
   * An outlined task, with a frame of its own. Its first parameter is the address of the closure.
   */
  public Body task(Closure closure, Statement.Block block) {
    var task = new Body(unit, activation.forTask(unit, closure, block), this, at, quiet);
    task.parameter(closure.parameter());
    return task;
  }

  /** The main C function of the routine that this is a part or task of. */
  public Body root() {
    return root;
  }

  public Name parameter(Name name) {
    parameters.add(name);
    return name;
  }

  public CExpr lastParameter() {
    return parameters.isEmpty() || Target.current().standard().isC23()
        ? CConstant.ZERO
        : parameters.getLast();
  }

  public void require(Attribute attribute) {
    if (!Attribute.has(attributes, attribute.name())) {
      attributes.add(attribute);
    }
  }

  public void finish(CUnit.Prototype prototype) {
    finish(prototype, () -> false);
  }

  public void finish(CUnit.Prototype prototype, BooleanSupplier mayFallOff) {
    if (jumps.refersOutside()) {
      throw unsupported("the address of a label across the edge of a try block or nested function");
    }
    Routine routine = root.routine;
    if (routine != null && root != this) {
      routine.annotations().attributes().stream()
          .filter(CAttributes::isOfCode)
          .forEach(this::require);
    }
    if (unit.debugging == Debugging.EVERY_LOCAL) {
      code.showOuterLocals();
    }
    if (unit.preemptible && !Attribute.has(prototype.attributes(), "section")) {
      require(CAttributes.named("section", "\"boxwood_text\""));
    }
    unit.functions.add(
        new CUnit.Function(
            routine != null && routine.role() == Routine.Role.WRITTEN ? root.start : Span.BUILT_IN,
            location(start),
            prototype,
            attributes,
            parameters,
            hasCleanups
                ? code.fencedStatements(
                    unit.use(Support.FENCE), prototype.type().result(), mayFallOff.getAsBoolean())
                : code.statements()));
  }

  /** Finishes a static function that has no prototype yet. */
  public Name finish(String name, CType.Function type, List<Attribute> with) {
    var prototype =
        new CUnit.Prototype("static __inline__ ", type, Name.constant(name), null, with);
    String owner = root == this || root.routine == null ? null : Functions.shownName(root.routine);
    if (owner != null) {
      prototype.name().shownAs(owner + "." + name.replace(activation.name() + "_", ""));
    }
    unit.functions.declare(prototype);
    finish(prototype);
    return prototype.name();
  }

  /** Finishes a static function whose parameters are all {@code void *}. */
  public Name finish(String name, CType result) {
    return finish(name, CType.overAddresses(result, parameters.size()), List.of());
  }

  /** Finishes a task, whose jumps began with the given region. */
  public Name finishTask(Labels.Region region, String kind, List<CType> types) {
    if (!jumps.close(region).isEmpty()) {
      throw unsupported("a jump out of a spawned statement or parallel loop");
    }
    return finish(
        activation.name() + "_" + kind, new CType.Function(CBasic.VOID, types, false), List.of());
  }

  /** Then gcc keeps what {@code alloca} gives until the caller returns. */
  public boolean isAlwaysInlined() {
    return routine != null && Attribute.has(routine.annotations().attributes(), "always_inline");
  }

  public boolean isQuiet() {
    return quiet;
  }

  public Span at() {
    return at;
  }

  /** Sets the place that a rejection blames. */
  public void blame(Span place) {
    if (!place.isBuiltIn()) {
      at = place;
    }
  }

  /** Sets the place of the statements that follow. */
  public void moveTo(Span place) {
    blame(place);
    code.append(location(at));
  }

  public CStmt.Location location(Span place) {
    return new CStmt.Location(place, quiet || place.origin() != SourceText.Origin.USER);
  }

  public Rejection unsupported(String construct) {
    return Rejection.unsupported(at, construct);
  }

  public Type typeOf(Term term) {
    return version.apply(term.type());
  }

  public Resolved resolve(Use use) {
    return unit.specializer.resolve(use, version, at);
  }
}
