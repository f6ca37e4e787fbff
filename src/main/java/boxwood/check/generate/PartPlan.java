package boxwood.check.generate;

import boxwood.check.resolve.LifetimeCalls;
import boxwood.check.resolve.Overloads;
import boxwood.check.state.Site;
import boxwood.diagnostics.Span;
import boxwood.flow.Part;
import boxwood.syntax.tree.Operator;
import boxwood.typed.Initializer;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.types.Field;
import boxwood.types.Lineage;
import boxwood.types.Type;
import boxwood.types.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Cuts the object of a constructor or destructor into pieces that are built and destroyed one by
 * one. It cuts no finer than the body's own calls need, and never through a type whose own
 * functions must see it whole. A call on a part inside such a piece can only rebuild that part.
 */
public final class PartPlan {
  private final Site site;
  private final Span at;
  private final Term object;
  private final List<Part> called;
  private final List<Part> pieces = new ArrayList<>();
  private final List<Part> inner = new ArrayList<>();

  /** {@code called} are the parts that the body builds or destroys itself. */
  PartPlan(Site site, Span at, Term object, List<Part> called) {
    this.site = site;
    this.at = at;
    this.object = object;
    this.called =
        called.stream()
            .filter(part -> part.path().size() <= 1 || matters(part))
            .distinct()
            .toList();
    cut(Part.WHOLE);
  }

  /** In order of declaration. */
  public List<Part> pieces() {
    return pieces;
  }

  public List<Part> inner() {
    return inner;
  }

  /** Whether a call of the body's is on the piece, or on something that holds it. */
  boolean isCalled(Part piece) {
    for (Part part : called) {
      if (part.contains(piece)) {
        return true;
      }
    }
    return false;
  }

  boolean isCalledItself(Part part) {
    return called.contains(part);
  }

  /** Whether it makes a difference how often the part is built and destroyed. */
  boolean matters(Part part) {
    var lifetimes = new LifetimeCalls(site, at);
    return !lifetimes.isPlain(typeOf(part)) || lifetimes.isManaged(typeOf(part));
  }

  public Type typeOf(Part part) {
    return part.of(object, Collections.nCopies(part.path().size(), Terms.ZERO)).type();
  }

  private void cut(Part part) {
    Type type = typeOf(part).bare();
    List<Part> within =
        called.isEmpty()
            ? called
            : called.stream().filter(other -> part.contains(other) && !other.equals(part)).toList();
    if (!part.equals(Part.WHOLE) && (within.isEmpty() || !isDivisible(type))) {
      pieces.add(part);
      inner.addAll(within);
    } else if (type instanceof Type.Instance instance) {
      for (Field field : instance.aggregate().fields()) {
        if (!field.isSkipped()
            && (!Types.isReference(field.type())
                || site.scope()
                    .tags()
                    .tagOf(instance.aggregate())
                    .initializers()
                    .containsKey(field))) {
          cut(part.then(new Initializer.Member(field)));
        }
      }
    } else if (type instanceof Type.Tuple tuple) {
      for (int index = 0; index < tuple.components().size(); index++) {
        cut(part.then(new Initializer.Component(index)));
      }
    } else {
      cut(part.then(Part.ANY_ELEMENT));
    }
  }

  /** Whether to build or destroy each of its parts is to build or destroy it. */
  private boolean isDivisible(Type type) {
    if (!(type instanceof Type.Instance instance)) {
      return true;
    }
    var overloads = new Overloads(site);
    return overloads.declared(Operator.CONSTRUCT, type).isEmpty()
        && overloads.declared(Operator.DESTROY, type).isEmpty()
        && Lineage.of(type) == null
        && !Types.isReducer(type)
        && !ActiveLifetimes.hasEpilogue(type)
        && instance.aggregate().fields().stream().noneMatch(Field::isDescriptor);
  }
}
