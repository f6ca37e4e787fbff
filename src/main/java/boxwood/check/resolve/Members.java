package boxwood.check.resolve;

import boxwood.check.match.Reading;
import boxwood.check.scope.Entry;
import boxwood.check.state.Observer;
import boxwood.check.state.Site;
import boxwood.check.terms.CConversions;
import boxwood.diagnostics.Diagnostic;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Remark;
import boxwood.diagnostics.SourceText;
import boxwood.diagnostics.Span;
import boxwood.diagnostics.Suggestions;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.types.Aggregate;
import boxwood.types.Cost;
import boxwood.types.Embedding;
import boxwood.types.Field;
import boxwood.types.Type;
import boxwood.types.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Members of aggregates, components of tuples, and lists of either. */
public final class Members {
  private final Site site;
  private final Span at;

  public Members(Site site, Span at) {
    this.site = site;
    this.at = at;
  }

  public List<Reading> named(List<Reading> objects, String name) {
    var readings = new ArrayList<Reading>();
    for (Reading object : objects) {
      if (Types.referent(object.type()).bare() instanceof Type.Instance instance) {
        for (Field field : instance.aggregate().fields()) {
          if (name.equals(field.name())) {
            readings.add(
                field(object, field, Cost.references(Types.isReference(object.type()) ? 1 : 0)));
          }
        }
      }
    }
    if (readings.isEmpty()) {
      throw site.reporter()
          .unlessEcho(name, () -> missing(Types.referent(objects.getFirst().type()).bare(), name));
    }
    if (readings.size() == 1
        && objects.size() == 1
        && site.reporter().observer() != Observer.NONE) {
      path(Types.referent(objects.getFirst().type()).bare(), name);
    }
    return readings;
  }

  /** The fields that lead to a member whose name is written here. */
  public List<Field> path(Type type, String name) {
    List<Field> path =
        type instanceof Type.Instance instance ? Embedding.pathTo(instance, name) : List.of();
    if (path.isEmpty()) {
      throw site.reporter().unlessEcho(name, () -> missing(type, name));
    }
    site.reporter().observer().mentionPath(at, type, path);
    return path;
  }

  private Diagnostic missing(Type type, String name) {
    Diagnostic error = Diagnostic.error(at, Problem.NO_MEMBER, type, name);
    if (type instanceof Type.Pointer) {
      return error.withHint(Remark.USE_ARROW);
    }
    if (!(type instanceof Type.Instance instance)) {
      return error;
    }
    if (!instance.aggregate().isComplete()) {
      return error.withNote(instance.aggregate().at(), Remark.DECLARED_NOT_DEFINED);
    }
    List<String> names =
        instance.aggregate().fields().stream().map(Field::name).filter(Objects::nonNull).toList();
    String similar = Suggestions.nearest(name, names);
    if (similar == null && site.scope().lookup(name).stream().anyMatch(Entry::isFunction)) {
      return error.withHint(Remark.CALL_AS_FUNCTION, name);
    }
    return similar == null ? error : error.withHint(Remark.DID_YOU_MEAN, similar);
  }

  public Reading field(Reading object, Field field, Cost cost) {
    Type owner = Types.referent(object.type());
    Type type = Terms.memberType(((Type.Instance) owner.bare()).typeOf(field), owner);
    return object
        .derive(
            type,
            true,
            cost,
            term -> {
              Term outer = Terms.referent(term);
              if (field.index() > 0 && !Types.isComplete(outer.type())) {
                throw new Rejection(at, Problem.MEMBERS_WITHOUT_PLACE, outer.type());
              }
              Term member = Terms.member(outer, field);

              site.reporter().observer().mentionMember(at, field, member.type());
              return member;
            })
        .selecting(field);
  }

  public List<Reading> component(List<Reading> tuples, int index) {
    var readings = new ArrayList<Reading>();
    for (Reading tuple : tuples) {
      Type owner = Types.referent(tuple.type());
      if (owner.bare() instanceof Type.Tuple(List<Type> components) && index < components.size()) {
        readings.add(
            tuple.derive(
                Terms.memberType(components.get(index), owner),
                true,
                Cost.ZERO,
                term -> select(Terms.referent(term), index)));
      }
    }
    if (readings.isEmpty()) {
      throw new Rejection(
          at, Problem.NO_COMPONENT, Types.referent(tuples.getFirst().type()), index);
    }
    return readings;
  }

  /** A component or a member by its position. */
  public List<Reading> part(Reading whole, int index, int count) {
    Type type = Types.referent(whole.type()).bare();
    if (type instanceof Type.Tuple tuple) {
      requireParts(type, tuple.components().size(), count);
      return component(List.of(whole), index);
    }
    if (!(type instanceof Type.Instance instance)
        || instance.aggregate().isUnion()
        || isPrivate(instance.aggregate())) {
      throw new Rejection(at, Problem.NOT_DIVISIBLE, type);
    }
    List<Field> fields =
        instance.aggregate().fields().stream().filter(field -> !field.isSkipped()).toList();
    requireParts(type, fields.size(), count);
    return List.of(field(whole, fields.get(index), Cost.ZERO));
  }

  /** The members of a string or a container are the library's own business. */
  private static boolean isPrivate(Aggregate aggregate) {
    return aggregate.at().origin() == SourceText.Origin.LIBRARY
        && (aggregate.hasWrittenCopy() || aggregate.hasWrittenDestructor());
  }

  private void requireParts(Type type, int actual, int named) {
    if (actual != named) {
      throw new Rejection(at, Problem.WRONG_PART_COUNT, named, type, actual);
    }
  }

  /** Of a written tuple it is the part itself, since the tuple would hold only the bits of that. */
  private Term select(Term tuple, int index) {
    if (tuple instanceof Term.Sequence sequence) {
      return new Term.Sequence(sequence.effects(), select(sequence.value(), index));
    }
    if (!(tuple instanceof Term.Composite composite)) {
      return Terms.component(tuple, index);
    }
    Term chosen = composite.parts().get(index);
    if (Terms.isPure(composite)) {
      return chosen;
    }
    if (CConversions.isScalar(chosen.type())) {
      return Terms.component(tuple, index);
    }
    var effects = new ArrayList<Term>();
    composite.parts().subList(0, index).forEach(part -> effects.add(Terms.discard(part)));
    Term held = site.frame().stable(at, chosen, effects);
    composite.parts().stream().skip(index + 1L).forEach(part -> effects.add(Terms.discard(part)));
    return Terms.sequence(effects, held);
  }
}
