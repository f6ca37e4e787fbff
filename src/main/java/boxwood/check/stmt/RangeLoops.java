package boxwood.check.stmt;

import boxwood.check.expr.ExpressionTerms;
import boxwood.check.generate.HiddenCode;
import boxwood.check.match.Reading;
import boxwood.check.scope.Entry;
import boxwood.check.state.Frame;
import boxwood.check.state.Site;
import boxwood.check.terms.Coercions;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Remark;
import boxwood.diagnostics.Span;
import boxwood.syntax.tree.Decl;
import boxwood.syntax.tree.Expr;
import boxwood.syntax.tree.Init;
import boxwood.syntax.tree.Operator;
import boxwood.syntax.tree.Stmt;
import boxwood.typed.Initializer;
import boxwood.typed.Statement;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.typed.Variable;
import boxwood.types.Basic;
import boxwood.types.LibraryItem;
import boxwood.types.Type;
import boxwood.types.Types;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;

/**
 * The controls of one loop that iterate. {@code for (x; range) body} becomes
 *
 * <pre>
 * I iterator = iterate(range);
 * E & x;
 * while (&x = next(iterator)) body
 * </pre>
 */
final class RangeLoops {
  private static final int REFUSED = 2;
  private final Site site;
  private final IdentityHashMap<Expr, Term> tests = new IdentityHashMap<>(0);
  private final IdentityHashMap<Expr, Stmt.Each> steps = new IdentityHashMap<>(0);
  private final List<Entry> elements = new ArrayList<>(0);
  private final List<Stmt> declarations = new ArrayList<>(0);
  private final List<Term> passes = new ArrayList<>(0);
  @Nullable private final Expr wholeTest;
  @Nullable private Term bodyGuard;

  /** The site has a scope of its own, around the whole loop. */
  RangeLoops(Site site) {
    this(site, null);
  }

  /** {@code wholeTest} is the condition of a loop that has no other step than its range's. */
  RangeLoops(Site site, @Nullable Expr wholeTest) {
    this.site = site;
    this.wholeTest = wholeTest;
  }

  /** Starts the iteration; false if the control counts instead. */
  boolean open(Stmt.Each each) {
    var range = new Ranges(site, each.range());
    // If it is refused, the rest of the loop says no more about it.
    tests.put(each.test(), Terms.ZERO);
    steps.put(each.step(), each);
    if (!range.iterates()) {
      tests.remove(each.test());
      steps.remove(each.step());
      return false;
    }
    Span at = each.range().at();
    Term object = range.object();
    if (object.type().bare() instanceof Type.Array array) {
      overArray(each, new Coercions(site, at).value(object), range.length(array));
    } else {
      overIterator(each, range, range.iterator(object));
    }
    site.frame().jumps().guard(at, "a loop over a range");
    return true;
  }

  private void overIterator(Stmt.Each each, Ranges range, Term iterator) {
    Reading next = Objects.requireNonNull(range.next(Reading.of(iterator)));
    Variable found = site.frame().local(each.at(), "found", Types.referent(next.type()).bare());
    Reading peek =
        range.outlivesLoop()
            ? null
            : range.cursorCall(LibraryItem.CURSOR_PEEK, iterator, new Term.Load(found));
    Term call =
        site.frame()
            .evaluating(
                Frame.Evaluation.REPEATED,
                () -> Terms.referent((peek == null ? next : peek).term(each.range().at())));
    if (peek == null) {
      tests.put(each.test(), differs(bind(each, call), 0));
    } else {
      byPeeking(
          each,
          call,
          found,
          new HiddenCode(site, each.range().at()).call(LibraryItem.CURSOR_PASS, iterator));
    }
  }

  /**
   * The library's iterators have {@code next} in two halves, which make a loop that can be
   * vectorized.
   */
  private void byPeeking(Stmt.Each each, Term peek, Variable found, Term pass) {
    Span at = each.range().at();
    site.frame()
        .emit(
            new Statement.Declare(
                found,
                new Initializer.Whole(Terms.cast(found.type(), Terms.ZERO)),
                List.of(),
                null));
    Term state = new HiddenCode(site, at).value("state", Term.IntegerConstant.of(Basic.INT, 0));
    Term looking = Terms.store(state, peek);
    if (each.test() == wholeTest) {
      bodyGuard = differs(state, REFUSED);
    } else {
      Term isRefused = new Term.Unary(Basic.INT, Operator.NOT, differs(looking, REFUSED));
      looking =
          new Term.Statements(
              Basic.VOID,
              List.of(
                  new Statement.Loop(at, isRefused, pass, new Statement.Block(List.of()), true)),
              null);
    }
    passes.add(pass);
    List<Term> effects =
        List.of(Terms.discard(looking), Terms.discard(bind(each, new Term.Load(found))));
    tests.put(each.test(), Terms.sequence(effects, differs(state, 0)));
  }

  /** The loop's step, after those of its iterators. */
  @Nullable
  Term withPasses(@Nullable Term step) {
    return passes.isEmpty() ? step : Terms.sequence(passes, step == null ? Terms.NOTHING : step);
  }

  private static Term differs(Term value, int constant) {
    return new Term.Binary(
        Basic.INT, Operator.NOT_EQUAL, value, Term.IntegerConstant.of(Basic.INT, constant));
  }

  private void overArray(Stmt.Each each, Term first, Term length) {
    var hidden = new HiddenCode(site, each.at());
    Term start = hidden.value("first", first);
    Term index = hidden.value("index", HiddenCode.size(0));
    Term taken = new Term.Unary(Basic.SIZE, Operator.POST_INCREMENT, index);
    Term binding = bind(each, new Term.Binary(start.type(), Operator.ADD, start, taken));
    tests.put(
        each.test(),
        new Term.Logical(
            true,
            new Term.Binary(Basic.INT, Operator.NOT_EQUAL, index, length),
            Terms.sequence(
                List.of(Terms.discard(binding)), Term.IntegerConstant.of(Basic.INT, 1))));
  }

  /** Declares the reference to the element, and returns the term that points it at the next. */
  private Term bind(Stmt.Each each, Term pointer) {
    Term reference = declare(each, Terms.cast(pointer.type(), Terms.ZERO));
    return Terms.store(reference, Terms.cast(reference.type(), pointer));
  }

  /**
   * Declares a reference to what the pointer leads to. An index with a type of its own is made from
   * that.
   */
  Term declare(Stmt.Each each, Term pointer) {
    Decl.Declaration written = each.written();
    String name = written == null ? each.name() : "element$" + each.name();
    Type type = new Type.Reference(Objects.requireNonNull(Types.targetOf(pointer.type())));
    Variable variable = site.frame().local(each.at(), name, type);
    variable.annotations().allowUnused();
    site.frame()
        .emit(
            new Statement.Declare(
                variable, new Initializer.Whole(Terms.cast(type, pointer)), List.of(), null));
    Entry entry = Entry.written(variable);
    entry.hideEveryType();
    site.scope().declare(entry);
    elements.add(entry);
    if (written == null) {
      site.reporter().observer().declareObject(each.at(), entry, true);
    } else {
      var source = new Init.Single(each.range().at(), new Expr.Name(each.range().at(), name));
      List<Decl.Declarator> own = List.of(written.declarators().getFirst().withInitializer(source));
      declarations.add(
          new Stmt.Declare(
              each.at(),
              new Decl.Declaration(written.at(), written.specifiers(), written.base(), own)));
    }
    return new Term.Load(variable);
  }

  /** The loop's condition, which the parser has joined from those of its controls. */
  Term condition(Expr test) {
    if (test instanceof Expr.Logical both && joins(both)) {
      return new Term.Logical(true, condition(both.left()), condition(both.right()));
    }
    Term own = tests.get(test);
    return own != null ? own : new ExpressionTerms(site).condition(test);
  }

  private boolean joins(Expr test) {
    return tests.containsKey(test)
        || (test instanceof Expr.Logical both
            && (tests.containsKey(both.right()) || joins(both.left())));
  }

  /** The steps of the controls that count; null if there are none. */
  @Nullable
  Expr step(@Nullable Expr step) {
    if (steps.isEmpty() || !(step instanceof Expr.Comma both)) {
      return steps.containsKey(step) ? null : step;
    }
    Expr first = step(both.first());
    Expr second = step(both.second());
    if (first == null || second == null) {
      return first == null ? second : first;
    }
    return new Expr.Comma(both.at(), first, second);
  }

  /** The body, after the indices that have types of their own. */
  Stmt body(Stmt written) {
    if (declarations.isEmpty()) {
      return written;
    }
    var statements = new ArrayList<>(declarations);
    statements.add(written);
    return new Stmt.Block(written.at(), statements);
  }

  /**
   * A loop with one range passes over what a filter refuses in rounds of its own, so that it has no
   * inner loop.
   */
  Statement.Block guarded(Span at, Statement.Block body) {
    return bodyGuard == null
        ? body
        : new Statement.Block(List.of(new Statement.If(at, bodyGuard, body, null)));
  }

  /** After the body, the references refer to nothing. */
  void close() {
    elements.forEach(entry -> entry.delete(Remark.NO_ELEMENT_LEFT));
  }
}
