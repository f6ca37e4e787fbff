package boxwood.check.expr;

import boxwood.check.match.Reading;
import boxwood.check.resolve.Calls;
import boxwood.check.resolve.Overloads;
import boxwood.check.scope.Entry;
import boxwood.check.state.Site;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Span;
import boxwood.syntax.tree.Init;
import boxwood.syntax.tree.Operator;
import boxwood.typed.Routine;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.types.Attribute;
import boxwood.types.Basic;
import boxwood.types.Bindings;
import boxwood.types.Opened;
import boxwood.types.Type;
import boxwood.types.Types;
import boxwood.types.Unifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * {@code vector(int) v = { 1, 2, 3 };}: the list becomes an array, for a constructor {@code (C &, T
 * *, size_t)} that is marked {@code cfa_list}.
 */
final class ListInitializations {
  private static final String MARK = "cfa_list";

  private final Site site;
  private final Span at;

  ListInitializations(Site site, Span at) {
    this.site = site;
    this.at = at;
  }

  /**
   * Null unless the type takes a list and this is one. An empty list default-constructs, and a lone
   * value of the type itself is copied.
   */
  @Nullable
  Term construct(Term target, Init.Braced list) {
    if (list.items().isEmpty() || !(target.type().bare() instanceof Type.Instance type)) {
      return null;
    }
    for (Entry entry : new Overloads(site).declared(Operator.CONSTRUCT, type)) {
      Type element = elementOf(entry, type);
      if (element != null && !isWhole(list, type)) {
        var array = site.frame().local(at, "list", new Type.Array(element, null));
        Term held = new CompoundLiterals(site, at).temporary(array, list);
        long count =
            ((Type.Constant) Objects.requireNonNull(((Type.Array) array.type().bare()).length()))
                .value();
        return new Calls(site, at)
            .callAmong(
                List.of(entry),
                List.of(
                    Terms.receiver(target),
                    new Term.Cast(new Type.Pointer(element), held),
                    Term.IntegerConstant.of(Basic.SIZE, count)));
      }
    }
    return null;
  }

  @Nullable
  private static Type elementOf(Entry entry, Type type) {
    if (!(entry.symbolOrNull() instanceof Routine routine)
        || !Attribute.has(routine.annotations().attributes(), MARK)
        || routine.type().parameters().size() != 3) {
      return null;
    }
    List<Type> parameters = Opened.of(routine.type()).type().parameters();
    Bindings bindings =
        Unifier.unqualified(Types.referent(parameters.getFirst()), type, Bindings.EMPTY);
    return bindings != null
            && bindings.apply(parameters.get(1)).bare() instanceof Type.Pointer(Type element)
            && !Types.isOpen(element)
        ? element.bare()
        : null;
  }

  private boolean isWhole(Init.Braced list, Type type) {
    if (list.items().size() != 1
        || !(list.items().getFirst().value() instanceof Init.Single single)) {
      return false;
    }
    // Reading an expression may declare temporaries, which the real reading declares again.
    var readings = new ArrayList<Reading>();
    site.frame()
        .block(() -> readings.addAll(new Expressions(site).interpret(single.value(), null)));
    return readings.stream()
        .anyMatch(reading -> Types.referent(reading.type()).bare().equals(type));
  }
}
