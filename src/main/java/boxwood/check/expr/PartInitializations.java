package boxwood.check.expr;

import boxwood.check.generate.KindTags;
import boxwood.check.generate.MemberOperations;
import boxwood.check.resolve.LifetimeCalls;
import boxwood.check.resolve.Overloads;
import boxwood.check.state.Frame;
import boxwood.check.state.Site;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Span;
import boxwood.syntax.tree.Init;
import boxwood.syntax.tree.Operator;
import boxwood.typed.Constants;
import boxwood.typed.Initializer;
import boxwood.typed.Statement;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.typed.Use;
import boxwood.typed.Variable;
import boxwood.types.Basic;
import boxwood.types.Field;
import boxwood.types.Lineage;
import boxwood.types.Type;
import boxwood.types.Types;
import boxwood.types.ValueTypes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * {@code Options o = { { 32 }, .name = "x" };}: a struct whose constructors are all generated,
 * built part by part in place.
 */
public final class PartInitializations {
  private final Site site;
  private final Span at;
  private final LifetimeCalls lifetimes;

  public PartInitializations(Site site, Span at) {
    this.site = site;
    this.at = at;
    this.lifetimes = new LifetimeCalls(site, at);
  }

  /** A type with constructors of its own is built by them, like any other. */
  static boolean applies(Site site, Type type, Init.Braced braced) {
    return type.bare() instanceof Type.Instance instance
        && !instance.aggregate().isUnion()
        && !ValueTypes.isImmovable(type)
        && braced.items().stream()
            .anyMatch(item -> item.value() instanceof Init.Braced || !item.designators().isEmpty())
        && new Overloads(site)
            .declared(Operator.CONSTRUCT, type).stream()
                .allMatch(entry -> Types.isCopy(Objects.requireNonNull(entry.callable()), true));
  }

  Term construct(Term object, Init.Braced braced) {
    List<Field> fields =
        ((Type.Instance) object.type().bare())
            .aggregate().fields().stream().filter(field -> !field.isSkipped()).toList();
    Map<Field, Init> given = distribute(object.type().bare(), fields, braced);
    Frame frame = site.frame();
    Statement.Block block =
        frame.block(
            () ->
                frame.buildingParts(
                    () -> {
                      KindTags.emitTagging(site, at, object);
                      for (Field field : fields) {
                        Term member = Terms.member(object, field);
                        Init init = given.get(field);
                        if (init != null) {
                          initialize(member, init);
                        } else {
                          new MemberOperations(site, at).constructOmitted(member);
                        }
                        if (Lineage.isAbstract(member.type())) {
                          // The parent holds the tag, and may have been zeroed.
                          KindTags.emitTagging(site, at, object);
                        }
                      }
                    }));
    return new Term.Statements(Basic.VOID, block.statements(), null);
  }

  /**
   * The initializer of each member that has one. The rest of a longer designator goes into braces
   * of the member's own.
   */
  private static Map<Field, Init> distribute(Type type, List<Field> fields, Init.Braced braced) {
    var given = new HashMap<Field, Init>();
    int next = 0;
    for (Init.Item item : braced.items()) {
      List<Init.Designator> inner = item.designators();
      if (!inner.isEmpty()) {
        next = position(type, fields, inner.getFirst());
        inner = fields.get(next).isInline() ? inner : inner.subList(1, inner.size());
      } else if (next == fields.size()) {
        throw new Rejection(item.value().at(), Problem.NO_MEMBER_LEFT, type);
      }
      Field field = fields.get(next++);
      if (Types.isFlexible(field.type())) {
        throw FlexibleMembers.noRoom(item.value().at(), field);
      }
      Init earlier = given.get(field);
      if (earlier != null && (inner.isEmpty() || !(earlier instanceof Init.Braced))) {
        throw new Rejection(
            item.value().at(),
            Problem.MEMBER_INITIALIZED_TWICE,
            Objects.requireNonNullElse(field.name(), ""));
      }
      var items = new ArrayList<>(earlier instanceof Init.Braced list ? list.items() : List.of());
      items.add(new Init.Item(inner, item.value()));
      given.put(field, inner.isEmpty() ? item.value() : new Init.Braced(item.value().at(), items));
    }
    return given;
  }

  private static int position(Type type, List<Field> fields, Init.Designator designator) {
    if (!(designator instanceof Init.Field(Span _, String name))) {
      throw new Rejection(designator.at(), Problem.NOT_AN_ARRAY, type);
    }
    return IntStream.range(0, fields.size())
        .filter(index -> name.equals(fields.get(index).name()))
        .findFirst()
        .orElseGet(
            () ->
                IntStream.range(0, fields.size())
                    .filter(index -> shows(fields.get(index), name))
                    .findFirst()
                    .orElseThrow(
                        () -> new Rejection(designator.at(), Problem.NO_MEMBER, type, name)));
  }

  private static boolean shows(Field field, String name) {
    return name.equals(field.name())
        || (field.isInline()
            && field.type().bare() instanceof Type.Instance inner
            && inner.aggregate().fields().stream().anyMatch(part -> shows(part, name)));
  }

  /** Builds a member, and has it undone if the block is left by an exception. */
  public void initialize(Term member, Init init) {
    if (!lifetimes.isManaged(member.type())) {
      store(member, new BraceInitializers(site).check(member.type(), init));
      return;
    }
    if (member.type().bare() instanceof Type.Array) {
      new ArrayInitializations(site, at).elements(member, init).forEach(site.frame()::emit);
    } else {
      site.frame()
          .emit(
              new Statement.Evaluate(at, new Initializations(site, at).constructor(member, init)));
    }
    Use undo = lifetimes.destructorIfAny(member.type());
    if (undo != null) {
      site.frame().emit(new Statement.Cleanup(at, member, undo, true));
    }
  }

  private void store(Term member, Initializer initializer) {
    Term value =
        initializer instanceof Initializer.Whole(Term whole)
                && !(member.type().bare() instanceof Type.Array)
            ? whole
            : temporary(member.type(), initializer);
    Term copy =
        member.type().bare() instanceof Type.Array
            ? new Term.Builtin(
                Basic.VOID,
                "__builtin_memcpy",
                List.of(
                    Terms.addressOf(Types.VOID_POINTER, member),
                    Terms.addressOf(Types.VOID_POINTER, value),
                    Constants.measure(member.type(), false)))
            : Terms.discard(Terms.store(member, value));
    site.frame().emit(new Statement.Evaluate(at, copy));
  }

  private Term temporary(Type type, Initializer initializer) {
    Variable part = site.frame().local(at, "part", type);
    FlexibleMembers.requireRoom(at, part, initializer);
    return site.frame().temporary(part, initializer, null, null);
  }
}
