package boxwood.lower.function;

import boxwood.diagnostics.Nullable;
import boxwood.emit.CExpr;
import boxwood.emit.CStmt;
import boxwood.emit.CType;
import boxwood.emit.Name;
import boxwood.lower.build.Code;
import boxwood.lower.represent.Erasure;
import boxwood.typed.Term;
import boxwood.types.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Gives each full expression a C block that declares its temporaries and their guards before it
 * does anything, so that the order in which they die is independent of the order in which they are
 * built.
 */
public final class FullExpressions {
  private record Owed(int order, CStmt guard) {}

  /** The temporaries of one extent. */
  private static final class Extent {
    private final List<CStmt> declarations;
    private final List<Owed> guards = new ArrayList<>(0);

    Extent(List<CStmt> declarations) {
      this.declarations = declarations;
    }

    void declareGuards() {
      if (guards.size() > 1) {
        guards.sort((one, other) -> Integer.compare(one.order(), other.order()));
      }
      for (Owed owed : guards) {
        declarations.add(owed.guard);
      }
    }
  }

  /** A full expression that is being translated. */
  public static final class Scope {
    @Nullable private final Scope outer;
    private final Extent lasting;
    private final Extent own = new Extent(new ArrayList<>(0));
    private final List<CStmt> statements = new ArrayList<>(2);
    private List<CStmt> surrounding = List.of();
    private boolean hasVariableArray;
    @Nullable private Function<Term.Temporary, CExpr> handover;

    private Scope(@Nullable Scope outer, List<CStmt> gap) {
      this.outer = outer;
      this.lasting = new Extent(gap);
    }

    /** While there is a handover, the temporaries go to a spawned child. */
    public void handOverTo(@Nullable Function<Term.Temporary, CExpr> receiver) {
      handover = receiver;
    }

    /** Whether destructors run at its end. */
    public boolean hasGuards() {
      return !own.guards.isEmpty();
    }
  }

  private final Code code;
  private final Erasure erasure;
  @Nullable private Scope current;

  FullExpressions(Code code, Erasure erasure) {
    this.code = code;
    this.erasure = erasure;
  }

  public Scope open() {
    var scope = new Scope(current, code.gap());
    scope.surrounding = code.divert(scope.statements);
    current = scope;
    return scope;
  }

  @Nullable
  public Function<Term.Temporary, CExpr> handover() {
    return current == null ? null : current.handover;
  }

  public void close(Scope scope) {
    close(scope, !scope.own.declarations.isEmpty() || scope.hasGuards());
  }

  private void close(Scope scope, boolean braces) {
    current = scope.outer;
    code.divert(scope.surrounding);
    scope.lasting.declareGuards();
    scope.own.declareGuards();
    code.dropIfUnused(scope.lasting.declarations);
    if (braces) {
      code.append(
          new CStmt.Block(
              List.of(new CStmt.Group(scope.own.declarations), new CStmt.Group(scope.statements))));
    } else {
      code.appendAll(scope.own.declarations);
      code.appendAll(scope.statements);
    }
  }

  /** Closes a scope whose value is to be used once its temporaries are dead. */
  public CExpr closeWith(Scope scope, CExpr computed, Supplier<CType> type) {
    CExpr value = computed;
    boolean braces = scope.hasGuards() || scope.hasVariableArray;
    if (braces) {
      Name result = Name.variable("value");
      code.add(scope.lasting.declarations, new CStmt.Declare(type.get(), result, null));
      code.assign(result, value);
      value = result;
    }
    close(scope, braces);
    return value;
  }

  /** Declares an object at the start of the full expression, or here if there is none. */
  public CExpr hoisted(Type type, Supplier<CExpr> declaration) {
    return hoisted(type, Term.Extent.FULL_EXPRESSION, declaration);
  }

  public CExpr hoisted(Type type, Term.Extent extent, Supplier<CExpr> declaration) {
    Scope scope = current;
    if (scope == null) {
      return declaration.get();
    }
    scope.hasVariableArray |= Erasure.readsVariables(type) && erasure.isDynamic(type);
    List<CStmt> before = code.divert(extentOf(scope, extent).declarations);
    CExpr object = declaration.get();
    code.divert(before);
    return object;
  }

  /**
   * Places the declaration of a guard that is not yet armed. Those of one extent run in descending
   * order.
   */
  public void owe(CStmt unarmed, Term.Extent extent, int order) {
    if (current == null) {
      code.add(unarmed);
    } else {
      extentOf(current, extent).guards.add(new Owed(order, unarmed));
    }
  }

  private static Extent extentOf(Scope scope, Term.Extent extent) {
    return extent == Term.Extent.BLOCK ? scope.lasting : scope.own;
  }
}
