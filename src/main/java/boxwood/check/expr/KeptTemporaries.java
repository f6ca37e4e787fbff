package boxwood.check.expr;

import boxwood.check.state.Frame;
import boxwood.diagnostics.SourceText;
import boxwood.flow.Path;
import boxwood.syntax.tree.Operator;
import boxwood.typed.Initializer;
import boxwood.typed.Routine;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.typed.Variable;
import boxwood.types.LibraryItem;
import boxwood.types.Type;
import boxwood.types.Types;
import java.util.List;

/**
 * Makes the temporaries that a variable leads into last as long as it does: one that a reference is
 * bound to, and one that the library makes a reference, a pointer or an iterator of, as in {@code
 * auto sizes = map(split(text), size_of)}.
 */
final class KeptTemporaries {
  private final Frame frame;

  /** A static variable outlives any block, so only what it is bound to directly is marked. */
  private final boolean followsCalls;

  KeptTemporaries(Frame frame, Variable variable) {
    this.frame = frame;
    this.followsCalls = variable.storage() == Variable.Storage.AUTOMATIC;
  }

  /**
   * The library's private structs, which a program holds through {@code auto}, are its iterators.
   */
  static boolean borrows(Type type) {
    return Types.isReference(type)
        || type.bare() instanceof Type.Pointer
        || Types.isItem(type, LibraryItem.DYNAMIC_REFERENCE)
        || (type.bare() instanceof Type.Instance instance
            && instance.aggregate().name() != null
            && instance.aggregate().name().endsWith("$"));
  }

  /** The initializer or construction of a variable whose type {@link #borrows}. */
  Term in(Term term) {
    return switch (term) {
      case Term.Cast cast when cast.operand().type().bare() instanceof Type.Array ->
          new Term.Cast(cast.type(), object(cast.operand()));
      case Term.Cast cast -> new Term.Cast(cast.type(), in(cast.operand()));
      case Term.AddressOf pointer -> new Term.AddressOf(pointer.type(), object(pointer.object()));
      case Term.Sequence sequence ->
          new Term.Sequence(
              withKept(sequence.effects(), pointedTo(sequence.value())), in(sequence.value()));
      case Term.Conditional choice ->
          new Term.Conditional(
              choice.type(), choice.condition(), in(choice.whenTrue()), in(choice.whenFalse()));
      case Term.Binary step
          when step.operator() == Operator.ADD || step.operator() == Operator.SUBTRACT ->
          new Term.Binary(
              step.type(), step.operator(), ifBorrowing(step.left()), ifBorrowing(step.right()));
      case Term.Build build -> new Term.Build(build.object(), in(build.value()));
      case Term.Temporary held when borrows(held.type()) -> withKeptSources(held);
      case Term.Call call when followsCalls && lends(call) ->
          call.with(call.use(), call.arguments().stream().map(this::ifBorrowing).toList());
      default -> term;
    };
  }

  private Term ifBorrowing(Term operand) {
    return borrows(operand.type()) ? in(operand) : operand;
  }

  private Term object(Term term) {
    return switch (term) {
      case Term.Subscript element ->
          new Term.Subscript(element.type(), ifBorrowing(element.base()), element.index());
      case Term.Member member ->
          new Term.Member(member.type(), object(member.object()), member.field());
      case Term.Component part ->
          new Term.Component(part.type(), object(part.tuple()), part.index());
      case Term.Dereference target -> new Term.Dereference(target.type(), in(target.pointer()));
      case Term.Sequence sequence ->
          new Term.Sequence(
              withKept(sequence.effects(), sequence.value()), object(sequence.value()));
      case Term.Temporary temporary -> {
        Term.Temporary held = borrows(temporary.type()) ? withKeptSources(temporary) : temporary;
        yield frame.lasting(
            Term.Extent.BLOCK,
            held.variable(),
            held.initializer(),
            held.construction(),
            held.destructor());
      }
      default -> term;
    };
  }

  private static Term pointedTo(Term pointer) {
    return switch (pointer) {
      case Term.Cast cast -> pointedTo(cast.operand());
      case Term.AddressOf address -> address.object();
      default -> Terms.NOTHING;
    };
  }

  /** One of the effects may make the temporary that the object is, or lies in. */
  private List<Term> withKept(List<Term> effects, Term object) {
    Variable named = Path.start(object) instanceof Term.Load load ? load.variable() : null;
    return effects.stream()
        .map(
            effect ->
                effect instanceof Term.Temporary held && held.variable() == named
                    ? object(held)
                    : effect)
        .toList();
  }

  private Term.Temporary withKeptSources(Term.Temporary held) {
    Term construction = held.construction();
    return new Term.Temporary(
        held.variable(),
        held.initializer() instanceof Initializer.Whole(Term value)
            ? new Initializer.Whole(in(value))
            : held.initializer(),
        construction == null ? null : in(construction),
        held.destructor(),
        held.extent(),
        held.order());
  }

  private static boolean lends(Term.Call call) {
    if (!(call.use().target() instanceof Routine routine)
        || (!routine.at().isBuiltIn() && routine.at().origin() != SourceText.Origin.LIBRARY)) {
      return false;
    }
    return borrows(
        routine.operator() == Operator.CONSTRUCT
            ? Types.referent(call.arguments().getFirst().type())
            : call.type());
  }
}
