package boxwood.check.generate;

import boxwood.check.resolve.LifetimeCalls;
import boxwood.check.resolve.Transfers;
import boxwood.check.scope.Entry;
import boxwood.check.state.Site;
import boxwood.check.terms.GeneratedRoutine;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Span;
import boxwood.syntax.tree.Operator;
import boxwood.typed.Annotations;
import boxwood.typed.Initializer;
import boxwood.typed.Statement;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.typed.Use;
import boxwood.typed.Variable;
import boxwood.types.Aggregate;
import boxwood.types.Basic;
import boxwood.types.Field;
import boxwood.types.LibraryItem;
import boxwood.types.Lineage;
import boxwood.types.Type;
import boxwood.types.TypeVariable;
import boxwood.types.Types;
import boxwood.types.ValueTypes;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/**
 * Writes {@code T f(T & from)}, which gives the value of {@code from} and leaves it fit to be
 * destroyed.
 */
final class MoveFunctions {
  private final Type type;
  @Nullable private final Use copy;
  @Nullable private final Use empty;
  @Nullable private final Use move;

  private MoveFunctions(Site site, Type type) {
    this.type = type;
    var lifetimes = new LifetimeCalls(site, Span.BUILT_IN);
    Type receiver = new Type.Reference(type);
    copy = lifetimes.usable(List.of(receiver, type));
    empty = lifetimes.usable(List.of(receiver));
    move = mayHaveMoveConstructor(site) ? lifetimes.usable(List.of(receiver, marker(site))) : null;
  }

  /** A constructor that takes anything is none. */
  private boolean mayHaveMoveConstructor(Site site) {
    return site.scope().items().has(LibraryItem.MOVED)
        && (type instanceof TypeVariable
            || (type instanceof Type.Instance instance
                && instance.aggregate().hasMoveConstructor()));
  }

  private Type.Instance marker(Site site) {
    return new Type.Instance(
        site.scope().items().struct(Span.BUILT_IN, LibraryItem.MOVED), List.of(type));
  }

  /**
   * Null if the type cannot be moved.
   *
   * @param prefersCopy whether a type that has no move constructor is copied if it can be, as a
   *     container does with its elements
   */
  @Nullable
  static Entry entry(Site site, String name, Type written, boolean prefersCopy) {
    Type type = written.bare();
    if (Types.isOpen(type)
        || !Types.isComplete(type)
        || Types.isVoid(type)
        || Types.isPack(type)
        || type instanceof Type.Array
        || Lineage.isAbstract(type)) {
      return null;
    }
    Site home = site.remembering().frozen();
    var functions = new MoveFunctions(home, type);
    boolean copies =
        functions.copy != null
            && functions.move == null
            && prefersCopy
            && !ValueTypes.ownsErased(type)
            && !ValueTypes.isMovedByCall(type);
    if (!copies && ValueTypes.isImmovable(type)) {
      return null;
    }
    List<Object> key =
        Arrays.asList(
            name,
            written,
            home.frame().routine(),
            functions.copy,
            copies ? null : functions.empty,
            functions.move);
    return site.shared()
        .movers()
        .computeIfAbsent(key, _ -> functions.make(home, name, written, copies));
  }

  private Entry make(Site home, String name, Type written, boolean copies) {
    var signature = new Type.Function(type, List.of(new Type.Reference(written)));
    var synthesis = new GeneratedRoutine(home, Span.BUILT_IN, name, signature);
    synthesis
        .routine()
        .annotations()
        .add(
            copies ? List.of(Annotations.MOVES, Annotations.COPIES) : List.of(Annotations.MOVES),
            null);
    return synthesis.entry(
        signature,
        (body, parameters) -> {
          Term from = Terms.dereference(Terms.receiver(Terms.referent(parameters.getFirst())));
          Term to = new Term.Load(body.frame().result());
          Term construction = copies ? copy(to, from) : move(body, to, from);
          body.frame().emit(new Statement.ReturnConstructed(Span.BUILT_IN, construction, null));
        },
        _ -> {});
  }

  private Term copy(Term to, Term from) {
    if (copy == null) {
      throw new Rejection(Span.BUILT_IN, Problem.CANNOT_MOVE, type);
    }
    return copy.isTrivial()
        ? Terms.discard(Terms.store(to, from))
        : new Term.Call(Span.BUILT_IN, copy, List.of(Terms.receiver(to), from));
  }

  private Term move(Site body, Term to, Term from) {
    if (move != null) {
      Type.Instance marker = marker(body);
      var pointer =
          new Initializer.Item(
              List.of(new Initializer.Member(marker.aggregate().fields().getFirst())),
              Terms.addressOf(from));
      Term argument =
          body.frame()
              .temporary(
                  body.frame().local(Span.BUILT_IN, "from", marker),
                  new Initializer.Parts(List.of(pointer)),
                  null,
                  null);
      return new Term.Call(Span.BUILT_IN, move, List.of(Terms.receiver(to), argument));
    }
    boolean isBitwise = !ValueTypes.isMovedByCall(type);
    if (isBitwise && empty != null) {
      Term mustCopy =
          type instanceof TypeVariable || Types.mentionsVariable(type)
              ? new Term.Unary(Basic.INT, Operator.NOT, new Term.IsRelocatable(type, true))
              : tiedTest(body, from);
      Statement.Block bitwise = body.frame().block(() -> emitBitwise(body, to, from));
      Statement chosen =
          mustCopy == null
              ? bitwise
              : new Statement.If(
                  Span.BUILT_IN,
                  mustCopy,
                  body.frame().block(() -> emitCopy(body, to, from)),
                  bitwise);
      return new Term.Statements(Basic.VOID, List.of(chosen), null);
    }
    if (type instanceof Type.Instance instance && isOnlyItsMembers(instance.aggregate())) {
      return new Term.Statements(
          Basic.VOID,
          body.frame()
              .block(() -> emitMemberwise(body, instance.aggregate(), to, from))
              .statements(),
          null);
    }
    if (isBitwise && !new LifetimeCalls(body, Span.BUILT_IN).isPlain(type)) {
      throw new Rejection(Span.BUILT_IN, Problem.CANNOT_MOVE, type);
    }
    return copy(to, from);
  }

  private void emitCopy(Site body, Term to, Term from) {
    var code = new HiddenCode(body, Span.BUILT_IN);
    if (copy != null) {
      code.evaluate(copy(to, from));
    } else {
      code.abort("a type with a move constructor is moved by generic code that does not assert it");
    }
  }

  /** A window cannot give its text away. */
  @Nullable
  private Term tiedTest(Site body, Term from) {
    return type instanceof Type.Instance instance
        ? body.agenda().valueFunctions().tiedTest(instance.aggregate(), from)
        : null;
  }

  /** If the default constructor throws, the value goes back. */
  private void emitBitwise(Site body, Term to, Term from) {
    var lifetimes = new LifetimeCalls(body, Span.BUILT_IN);
    var code = new HiddenCode(body, Span.BUILT_IN);
    code.evaluate(Terms.store(to, from));
    if (lifetimes.isPlain(type) && Objects.requireNonNull(empty).isTrivial()) {
      return;
    }
    Term both =
        new Term.Composite(
            new Type.Tuple(Collections.nCopies(2, new Type.Pointer(type))),
            List.of(Terms.addressOf(from), Terms.addressOf(to)));
    Variable places = body.frame().local(Span.BUILT_IN, "places", both.type());
    body.frame().emit(new Statement.Declare(places, new Initializer.Whole(both), List.of(), null));
    lifetimes.emitCleanup(
        new Term.Load(places),
        true,
        (inner, pair) ->
            new HiddenCode(inner, Span.BUILT_IN)
                .evaluate(
                    Terms.store(
                        Terms.dereference(Terms.component(pair, 0)),
                        Terms.dereference(Terms.component(pair, 1)))));
    code.evaluate(LifetimeCalls.zeroBytes(from));
    code.evaluate(
        new Term.Call(Span.BUILT_IN, Objects.requireNonNull(empty), List.of(Terms.receiver(from))));
  }

  private static boolean isOnlyItsMembers(Aggregate aggregate) {
    return !aggregate.isUnion()
        && !aggregate.hasWrittenCopy()
        && !aggregate.hasWrittenDestructor()
        && aggregate.lineage() == null;
  }

  private static void emitMemberwise(Site body, Aggregate aggregate, Term to, Term from) {
    var lifetimes = new LifetimeCalls(body, Span.BUILT_IN);
    var members = new MemberOperations(body, Span.BUILT_IN);
    for (Field field : aggregate.fields()) {
      if (!field.isSkipped()) {
        Term source = Terms.member(from, field);
        members.construct(
            Terms.member(to, field),
            source,
            lifetimes.isPlain(source.type())
                ? part -> part
                : new Transfers(body, Span.BUILT_IN)::moveOut);
      }
    }
  }
}
