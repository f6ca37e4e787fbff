package boxwood.check.stmt;

import boxwood.check.expr.Expressions;
import boxwood.check.generate.HiddenCode;
import boxwood.check.generate.MonitorEntry;
import boxwood.check.match.Reading;
import boxwood.check.resolve.Calls;
import boxwood.check.resolve.ReadingChooser;
import boxwood.check.scope.Entry;
import boxwood.check.state.Frame;
import boxwood.check.state.Jumps;
import boxwood.check.state.Site;
import boxwood.check.terms.Coercions;
import boxwood.check.terms.GeneratedRoutine;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Span;
import boxwood.syntax.tree.Expr;
import boxwood.syntax.tree.Operator;
import boxwood.syntax.tree.Protocol;
import boxwood.syntax.tree.Stmt;
import boxwood.typed.Statement;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.typed.Use;
import boxwood.types.Basic;
import boxwood.types.LibraryItem;
import boxwood.types.Type;
import boxwood.types.Types;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;

/** Mutual exclusion: {@code mutex} parameters, the {@code mutex} statement, and {@code waitfor}. */
final class MonitorStatements {

  private static final int ELSE = -1;
  private static final int TIMEOUT = -2;

  private final Site site;
  private final Frame frame;
  private final Span at;
  private final HiddenCode hidden;

  MonitorStatements(Site site, Span at) {
    this.site = site;
    this.frame = site.frame();
    this.at = at;
    this.hidden = new HiddenCode(site, at);
  }

  /**
   * Where a name has several meanings, as {@code stdout} does, those that the function {@code use}
   * takes are meant.
   */
  private Reading settle(Expr expr, String use) {
    List<Reading> readings = new Expressions(site).interpret(expr);
    List<Reading> fitting =
        readings.size() == 1
            ? readings
            : readings.stream().filter(reading -> takes(use, reading)).toList();
    return new ReadingChooser(site).settle(expr.at(), fitting.isEmpty() ? readings : fitting);
  }

  private boolean takes(String function, Reading reading) {
    return new Calls(site, at).probe(function, List.of(List.of(reading)), null).holds();
  }

  /** The objects that expressions name, each evaluated once, with tuples flattened. */
  private List<Term> objects(List<Expr> written, Protocol use) {
    var objects = new ArrayList<Term>();
    for (Expr expr : written) {
      var effects = new ArrayList<Term>();
      var coercions = new Coercions(site, expr.at());
      List<Term> leaves =
          coercions.spread(
              frame.keepingTemporaries(() -> settle(expr, use.identifier()).term(expr.at())),
              effects);
      for (Term leaf : leaves) {
        Term address =
            Terms.sequence(effects, Terms.addressOf(coercions.addressable(Terms.referent(leaf))));
        objects.add(Terms.dereference(hidden.value("lock", address)));
        effects = new ArrayList<>();
      }
    }
    return objects;
  }

  /** The site has a block of its own. */
  void statement(Stmt.Mutex statement) {
    List<Term> locks = objects(statement.locks(), Protocol.LOCK);
    if (locks.isEmpty()) {
      throw new Rejection(at, Problem.NOTHING_TO_LOCK);
    }
    if (locks.size() == 1) {
      hidden.evaluate(hidden.call(Protocol.LOCK, locks.getFirst()));
      Use unlock = ((Term.FunctionAddress) operation(Protocol.UNLOCK, locks.getFirst())).use();
      frame.emit(
          new Statement.Cleanup(
              at,
              Terms.dereference(Terms.addressOf(new Type.Pointer(Basic.CHAR), locks.getFirst())),
              unlock,
              false));
      frame.jumps().guard(at, "a 'mutex' statement");
    } else {
      var rows = new ArrayList<List<Term>>();
      for (Term lock : locks) {
        rows.add(
            List.of(
                Terms.addressOf(Types.VOID_POINTER, lock),
                operation(Protocol.LOCK, lock),
                operation(Protocol.UNLOCK, lock)));
      }
      Term entries = hidden.array("locks", hidden.type(LibraryItem.LOCK_ENTRY), rows);
      hidden.object(
          "guard", hidden.type(LibraryItem.LOCK_GUARD), entries, HiddenCode.size(locks.size()));
    }
    frame.emit(new Statements(site).scoped(statement.body()));
  }

  private Term operation(Protocol function, Term lock) {
    String name = function.identifier();
    return hidden.function(
        name,
        Basic.VOID,
        List.of(lock.type()),
        (body, objects) ->
            GeneratedRoutine.finishWith(body, at, new Calls(body, at).call(name, objects)));
  }

  /** The site has a block of its own. */
  void waitFor(Stmt.WaitFor statement) {
    var rows = new ArrayList<List<Term>>();
    var bodies = new LinkedHashMap<Integer, Stmt>();
    for (Stmt.Accept accept : statement.accepts()) {
      Term enabled = WaitUntil.guard(site, accept.clause());
      List<Term> monitors =
          accept.monitors().isEmpty()
              ? frame.monitors()
              : objects(accept.monitors(), Protocol.GET_MONITOR);
      if (monitors.isEmpty()) {
        throw new Rejection(accept.clause().at(), Problem.WAITFOR_WITHOUT_MONITORS);
      }
      Term id =
          new Term.Conditional(
              Basic.SIZE,
              enabled,
              MonitorEntry.identify(accepted(Objects.requireNonNull(accept.clause().operand()))),
              HiddenCode.size(0));
      bodies.put(rows.size(), accept.clause().body());
      rows.add(
          List.of(
              id,
              new MonitorEntry(site, at).monitorsOf(monitors),
              HiddenCode.size(monitors.size())));
    }
    Term clauses = hidden.array("clauses", hidden.type(LibraryItem.WAITFOR_CLAUSE), rows);
    Term timed = WaitUntil.guard(site, statement.timeout());
    Term wait = Term.IntegerConstant.of(Basic.LONG, 0);
    if (statement.timeout() != null) {
      Expr limit = Objects.requireNonNull(statement.timeout().operand());
      Term duration =
          hidden.call(
              LibraryItem.NANOSECONDS,
              settle(limit, site.scope().items().name(at, LibraryItem.NANOSECONDS))
                  .term(limit.at()));
      wait =
          hidden.value(
              "nanoseconds",
              new Term.Conditional(Basic.LONG, timed, Terms.cast(Basic.LONG, duration), wait));
      bodies.put(TIMEOUT, statement.timeout().body());
    }
    if (statement.otherwise() != null) {
      bodies.put(ELSE, statement.otherwise().body());
    }
    Term chosen =
        hidden.call(
            LibraryItem.WAITFOR,
            clauses,
            HiddenCode.size(rows.size()),
            WaitUntil.guard(site, statement.otherwise()),
            timed,
            wait);
    var end = new Jumps.Target("done");
    frame.emit(WaitUntil.dispatch(site, at, chosen, bodies, _ -> end));
    Statements.placeIfUsed(site, at, end);
  }

  private String accepted(Expr function) {
    if (function instanceof Expr.Cast cast) {
      String chosen = accepted(cast.operand());
      if (site.scope().lookup(chosen).stream().filter(Entry::isFunction).count() > 1) {
        throw new Rejection(cast.at(), Problem.WAITFOR_CHOOSES_OVERLOAD, chosen);
      }
      return chosen;
    }
    if (!(function instanceof Expr.Name name)) {
      throw new Rejection(function.at(), Problem.WAITFOR_NEEDS_NAME);
    }
    List<Entry> entries = site.scope().lookup(name.name());
    if (!Operator.isLifetime(Operator.named(name.name()))
        && entries.stream().noneMatch(Entry::isFunction)) {
      throw new Rejection(
          function.at(),
          entries.isEmpty() ? Problem.UNDECLARED : Problem.NOT_A_MUTEX_FUNCTION,
          name.name());
    }
    entries.forEach(entry -> site.reporter().observer().mention(name.at(), entry, null));
    return name.name();
  }
}
