package boxwood.check.stmt;

import boxwood.check.decl.Aggregates;
import boxwood.check.expr.ExpressionTerms;
import boxwood.check.expr.Initializations;
import boxwood.check.generate.HiddenCode;
import boxwood.check.generate.MemberOperations;
import boxwood.check.match.Reading;
import boxwood.check.resolve.LifetimeCalls;
import boxwood.check.resolve.NameReadings;
import boxwood.check.scope.ClosureFunctions;
import boxwood.check.scope.Entry;
import boxwood.check.scope.Scope;
import boxwood.check.scope.Tag;
import boxwood.check.state.Frame;
import boxwood.check.state.OpenClosure;
import boxwood.check.state.Site;
import boxwood.check.terms.CConversions;
import boxwood.check.terms.GeneratedRoutine;
import boxwood.diagnostics.Diagnostic;
import boxwood.diagnostics.Outcome;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Remark;
import boxwood.diagnostics.Span;
import boxwood.syntax.tree.Decl;
import boxwood.syntax.tree.Expr;
import boxwood.syntax.tree.Init;
import boxwood.syntax.tree.Operator;
import boxwood.syntax.tree.TypeSyntax;
import boxwood.typed.Constants;
import boxwood.typed.Initializer;
import boxwood.typed.Linkage;
import boxwood.typed.Routine;
import boxwood.typed.Statement;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.typed.Use;
import boxwood.typed.Variable;
import boxwood.types.Aggregate;
import boxwood.types.Basic;
import boxwood.types.Forall;
import boxwood.types.Type;
import boxwood.types.Types;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;

/**
 * Makes a struct and a function of a closure. {@code [=, &sum](int x) { sum += x * step; }} is
 *
 * <pre>
 * struct C { int * sum; int step; };
 * void ?()(C & this, int x) { *this.sum += x * this.step; }
 * (C){ &sum, step }
 * </pre>
 */
public final class Closures {
  private final Site site;
  private final Expr.Closure syntax;
  private final Span at;

  public Closures(Site site, Expr.Closure syntax) {
    this.site = site;
    this.syntax = syntax;
    this.at = syntax.at();
  }

  public Reading reading() {
    OpenClosure known = site.shared().closures().get(syntax);
    // A default argument is read again in each function that calls for it.
    boolean isOwn =
        known != null
            && Objects.requireNonNull(known.receiver().owner()).enclosing()
                == site.frame().routine();
    OpenClosure closure = known != null && isOwn ? known : define();
    Type type = Types.referent(closure.receiver().type());
    return Reading.of(type, true, _ -> construct(type, closure.captures()));
  }

  /**
   * A later {@code return} must not be cut down to the type that the first has given the result.
   */
  static void requireRoomFor(Site body, Expr value) {
    Type result = body.frame().result().type().bare();
    if (!CConversions.isScalar(result) || isConstantThatFits(value, result)) {
      return;
    }
    // What has no type of its own, such as a list, takes the result's.
    Outcome<Type> own = Outcome.trial(() -> new ExpressionTerms(body).inferredType(value));
    if (own.holds() && isWider(own.orReject(), result)) {
      throw new Rejection(
          Diagnostic.error(value.at(), Problem.RESULT_NARROWED, own.orReject(), result)
              .withHint(Remark.STATE_RESULT, own.orReject()));
    }
  }

  private static boolean isConstantThatFits(Expr value, Type result) {
    if (!(value instanceof Expr.IntegerLiteral literal)) {
      return false;
    }
    Basic integer = Constants.representation(result);
    return integer == null || Constants.wrap(literal.value(), integer).equals(literal.value());
  }

  /** A comparison gives an int, which is no wider than a bool. */
  private static boolean isWider(Type given, Type result) {
    if (given instanceof Basic number && result instanceof Basic room) {
      return number.isFloating() == room.isFloating()
          ? number.size() > room.size() && !(room == Basic.BOOL && number == Basic.INT)
          : number.isFloating();
    }
    return given instanceof Type.Instance;
  }

  private OpenClosure define() {
    var aggregates = new Aggregates(site.in(site.scope().home(false)));
    Tag tag = aggregates.create(at, null, false, Forall.NONE);
    Aggregate aggregate = Objects.requireNonNull(tag.aggregate());
    aggregate.makeClosure();
    Type receiver = new Type.Reference(aggregate.self());
    var written = (Type.Function) site.type(syntax.signature());
    var parameters = new ArrayList<>(written.parameters());
    parameters.addFirst(receiver);
    var type = new Type.Function(Forall.NONE, written.result(), parameters, written.variadic());
    var routine =
        new Routine(
            at,
            Operator.CALL.identifier(),
            type,
            Linkage.INTERNAL,
            Routine.Role.WRITTEN,
            site.frame().routine());
    routine.setInlining(Routine.Inlining.HINT);

    var closure = new OpenClosure(syntax, Variable.automatic(at, "closure", receiver, routine));
    closure.receiver().annotations().allowUnused();
    Site members = site.inBlock();
    var names = new HashSet<String>();
    for (Expr.Capture capture : syntax.captures()) {
      if (!names.add(capture.name())) {
        throw new Rejection(capture.at(), Problem.CAPTURED_TWICE, capture.name());
      }
      list(closure, capture, members.scope());
    }
    new Bodies(members, routine, type).check(closure, definition());

    tag.begin(site.scope().bodyOf(aggregate), at);
    new Aggregates(site)
        .complete(
            tag,
            closure.captures().stream().map(OpenClosure.Capture::field).toList(),
            List.of(),
            0);
    boolean isFunction = closure.captures().isEmpty() && !type.variadic();
    tag.setClosure(
        new ClosureFunctions(Entry.written(routine), isFunction ? asFunction(routine) : null));
    site.shared().closures().put(syntax, closure);
    return closure;
  }

  private Decl.FunctionDefinition definition() {
    TypeSyntax.Function signature = syntax.signature();
    var declarator =
        new Decl.Declarator(
            at,
            Operator.CALL.identifier(),
            signature,
            null,
            Decl.InitStyle.CONSTRUCTED,
            null,
            null,
            List.of());
    var header =
        new Decl.Declaration(
            at,
            new Decl.Specifiers(List.of(), null, List.of()),
            signature.result(),
            List.of(declarator));
    return new Decl.FunctionDefinition(at, header, List.of(), syntax.body());
  }

  /** Adds a capture that the list names. One with an initializer is a new name for the body. */
  private void list(OpenClosure closure, Expr.Capture capture, Scope members) {
    Expr initializer = capture.initializer();
    if (initializer != null) {
      var terms = new ExpressionTerms(site);
      Type type =
          capture.holding() == Expr.Holding.COPY
              ? terms.inferredType(initializer)
              : Types.referent(terms.typeOf(initializer));
      Entry member = Entry.alias(capture.at(), capture.name(), closure.add(capture, type, null));
      member.hideEveryType();
      members.declare(member);
      site.reporter().observer().declareMember(closure.captures().getLast().field());
      return;
    }
    List<Entry> all = site.scope().lookup(capture.name());
    List<Entry> locals = all.stream().filter(entry -> OpenClosure.ownerOf(entry) != null).toList();
    if (locals.isEmpty()) {
      throw all.isEmpty()
          ? new NameReadings(site).undeclared(capture.at(), capture.name())
          : new Rejection(capture.at(), Problem.NOT_CAPTURABLE, capture.name());
    }
    site.reporter().observer().mention(capture.at(), locals.getFirst(), null);
    locals.forEach(entry -> closure.add(capture, Types.referent(entry.type()), entry));
  }

  /** A pointer to a function that calls the body, which has no use for its closure. */
  private Term asFunction(Routine call) {
    List<Type> parameters = call.type().parameters();
    var type = new Type.Function(call.type().result(), parameters.subList(1, parameters.size()));
    var synthesis = new GeneratedRoutine(site, at, "closure", type);
    synthesis.define(
        (body, given) -> {
          var arguments = new ArrayList<>(GeneratedRoutine.forwarded(given));
          arguments.addFirst(Terms.cast(parameters.getFirst(), Terms.ZERO));
          GeneratedRoutine.finishWith(body, at, new Term.Call(at, new Use(call), arguments));
        });
    return new Term.FunctionAddress(new Type.Pointer(type), new Use(synthesis.routine()));
  }

  private Term construct(Type type, List<OpenClosure.Capture> captures) {
    Frame frame = site.frame();
    Variable variable = frame.local(at, "closure", type);
    if (captures.isEmpty()) {
      return frame.temporary(variable, new Initializer.Parts(List.of()), null, null);
    }
    Statement.Block fields =
        frame.block(
            () ->
                captures.forEach(
                    capture ->
                        initialize(
                            Terms.member(new Term.Load(variable), capture.field()), capture)));
    return frame.temporary(
        variable,
        null,
        new Term.Statements(Basic.VOID, fields.statements(), null),
        new LifetimeCalls(site, at).destructor(type));
  }

  private void initialize(Term member, OpenClosure.Capture capture) {
    Span place = capture.field().at();
    Expr initializer = capture.initializer();
    var hidden = new HiddenCode(site, place);
    if (capture.byReference()) {
      Term object =
          initializer == null
              ? variable(capture)
              : Terms.referent(new ExpressionTerms(site).settle(initializer).term(place));
      if (Terms.isBitField(object) || !Terms.isLvalue(object) || object instanceof Term.Temporary) {
        throw new Rejection(
            place, Problem.NO_ADDRESS, initializer == null ? place : initializer.at());
      }
      hidden.evaluate(Terms.store(member, Terms.addressOf(member.type(), object)));
    } else if (initializer == null) {
      new MemberOperations(site, place).construct(member, variable(capture));
    } else {
      hidden.evaluate(
          new Initializations(site, place)
              .constructor(member, new Init.Single(place, initializer)));
      Use destructor = new LifetimeCalls(site, place).destructor(member.type());
      if (destructor != null) {
        site.frame().emit(new Statement.Cleanup(place, member, destructor, true));
      }
    }
  }

  /** A statement expression that is read again has declared its variables again. */
  private Term variable(OpenClosure.Capture capture) {
    Entry first = Objects.requireNonNull(capture.source());
    Entry entry =
        site.scope().lookup(first.name()).stream()
            .filter(other -> other.at().equals(first.at()) && other.kind() == first.kind())
            .findFirst()
            .orElse(first);
    return Terms.referent(new NameReadings(site).termFor(capture.field().at(), entry));
  }
}
