package boxwood.check.resolve;

import boxwood.check.state.Site;
import boxwood.diagnostics.SourceText;
import boxwood.diagnostics.Span;
import boxwood.syntax.tree.Operator;
import boxwood.typed.Callable;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.typed.Walk;
import boxwood.types.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Evaluates the arguments of a constructor, and the items of {@code sout | a | b}, from left to
 * right. Other calls go from right to left, and so do these where no operand can change another.
 */
public final class WrittenOrder {
  private final Site site;
  private final Span at;

  public WrittenOrder(Site site, Span at) {
    this.site = site;
    this.at = at;
  }

  /** Whether one operand may change what another gives. */
  static boolean matters(List<Term> operands) {
    return countOfEarly(operands) > 0;
  }

  /**
   * How many operands must come first: those up to the last that may change anything. The last that
   * is not constant need not, since it is the first that a call evaluates.
   */
  private static int countOfEarly(List<Term> operands) {
    int last = lastVariable(operands);
    var changes = new ChangeFinder();
    for (int index = last; last > 0 && index >= 0; index--) {
      changes.term(operands.get(index));
      if (changes.found) {
        return Math.min(index + 1, last);
      }
    }
    return 0;
  }

  /** A whole chain of calls of {@code |}. As ever, no call starts until each item has its value. */
  public Term ofChain(Term chain) {
    var items = new ArrayList<Term>();
    withItems(
        chain,
        item -> {
          items.add(item);
          return item;
        });
    int count = countOfEarly(items);
    if (count == 0 || items.stream().anyMatch(item -> Types.isPack(item.type()))) {
      return chain;
    }
    var effects = new ArrayList<Term>();
    items.subList(0, count).replaceAll(item -> early(item, effects));
    var ordered = items.iterator();
    return Terms.sequence(effects, withItems(chain, _ -> ordered.next()));
  }

  private static Term withItems(Term term, UnaryOperator<Term> change) {
    return switch (term) {
      case Term.Cast cast -> new Term.Cast(cast.type(), withItems(cast.operand(), change));
      case Term.Call call when isLink(call) -> {
        var arguments = new ArrayList<Term>();
        for (Term argument : call.arguments()) {
          arguments.add(arguments.isEmpty() ? withItems(argument, change) : change.apply(argument));
        }
        yield call.with(call.use(), arguments);
      }
      default -> term;
    };
  }

  private static boolean isLink(Term.Call call) {
    return call.use().target().operator() == Operator.OR
        && Types.isReference(call.arguments().getFirst().type());
  }

  private static int lastVariable(List<Term> operands) {
    int last = operands.size() - 1;
    while (last > 0 && isFixed(operands.get(last))) {
      last--;
    }
    return last;
  }

  private static boolean isFixed(Term term) {
    return switch (term) {
      case Term.IntegerConstant _,
          Term.FloatingConstant _,
          Term.StringConstant _,
          Term.FunctionAddress _ ->
          true;
      case Term.Cast cast -> isFixed(cast.operand());
      case Term.AddressOf pointer -> pointer.object() instanceof Term.Load;
      default -> false;
    };
  }

  private Term early(Term operand, List<Term> effects) {
    if (isFixed(operand)) {
      return operand;
    }
    if (operand instanceof Term.Sequence sequence) {
      effects.addAll(sequence.effects());
      return early(sequence.value(), effects);
    }
    Term.Temporary held =
        operand instanceof Term.Temporary argument
            ? argument
            : site.frame().image(at, operand, Term.Extent.FULL_EXPRESSION);
    // It is still the parameter object itself.
    held.variable().forward();
    effects.add(held);
    return new Term.Load(held.variable());
  }

  /** Looks for what may change an object that another operand reads. */
  private static final class ChangeFinder extends Walk {
    private boolean found;

    @Override
    public void term(Term term) {
      found |=
          switch (term) {
            case Term.Call call -> changes(call);
            case Term.IndirectCall _, Term.VaArg _ -> true;
            case Term.Unary unary -> unary.operator().isStep();
            case Term.Binary binary -> binary.operator().isAssignment();
            default -> false;
          };
      if (!found) {
        super.term(term);
      }
    }

    /** A library function that gives a reference only reaches a part of its argument. */
    private static boolean changes(Term.Call call) {
      Callable target = call.use().target();
      if (target.operator() == Operator.CONSTRUCT || target.operator() == Operator.DESTROY) {
        return false;
      }
      if (target.operator() == Operator.CALL
          || target.at().isBuiltIn()
          || target.at().origin() != SourceText.Origin.LIBRARY) {
        return true;
      }
      return !Types.isReference(call.type())
          && call.use().type().parameters().stream()
              .map(Types::targetOf)
              .anyMatch(object -> object != null && !Types.isConst(object));
    }
  }
}
