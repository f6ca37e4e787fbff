package boxwood.check.state;

import boxwood.check.scope.Entry;
import boxwood.diagnostics.Diagnostic;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Problem;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Remark;
import boxwood.diagnostics.Span;
import boxwood.syntax.tree.Expr;
import boxwood.typed.Annotations;
import boxwood.typed.Routine;
import boxwood.typed.Statement;
import boxwood.typed.Term;
import boxwood.typed.Terms;
import boxwood.typed.Variable;
import boxwood.typed.Walk;
import boxwood.types.Attribute;
import boxwood.types.Field;
import boxwood.types.Type;
import boxwood.types.Types;
import java.util.ArrayList;
import java.util.List;

/** A closure whose body is being checked. Each variable that the body uses becomes a field. */
public final class OpenClosure {
  /** A field, and the variable or expression that it is made from. */
  public record Capture(
      Field field, boolean byReference, @Nullable Entry source, @Nullable Expr initializer) {}

  private final Expr.Closure syntax;
  private final Variable receiver;
  private final List<Capture> captures = new ArrayList<>();
  private boolean awaitsResult;

  public OpenClosure(Expr.Closure syntax, Variable receiver) {
    this.syntax = syntax;
    this.receiver = receiver;
    this.awaitsResult = syntax.infersResult();
  }

  /** The hidden first parameter. */
  public Variable receiver() {
    return receiver;
  }

  public List<Capture> captures() {
    return captures;
  }

  public boolean infersResult() {
    return syntax.infersResult();
  }

  /** True once, at the {@code return} that is to give the result its type. */
  public boolean takesResultType() {
    boolean awaited = awaitsResult;
    awaitsResult = false;
    return awaited;
  }

  /** The function whose automatic variable the entry is, or names a part of. */
  @Nullable
  public static Routine ownerOf(Entry entry) {
    if (entry.symbolOrNull() instanceof Variable variable) {
      boolean isConstant =
          variable.constantValue() != null
              && !(variable.type().bare() instanceof Type.Array
                  || variable.type().bare() instanceof Type.Instance);
      return variable.storage() == Variable.Storage.AUTOMATIC && !isConstant
          ? variable.owner()
          : null;
    }
    if (entry.kind() != Entry.Kind.ALIAS) {
      return null;
    }
    var owners = new ArrayList<Routine>();
    Walk.anyTerm(
        new Statement.Evaluate(entry.at(), entry.term()),
        term ->
            term instanceof Term.Load(Variable variable)
                && variable.storage() == Variable.Storage.AUTOMATIC
                && variable.owner() != null
                && owners.add(variable.owner()));
    return owners.isEmpty() ? null : owners.getFirst();
  }

  /** The object that a variable from outside stands for in the body. */
  public Term use(Span at, Entry outer) {
    for (Capture capture : captures) {
      if (capture.source == outer) {
        return objectOf(capture);
      }
    }
    if (syntax.usual() == Expr.Holding.NONE) {
      throw new Rejection(
          Diagnostic.error(at, Problem.NOT_CAPTURED, outer.name())
              .withHint(Remark.WRITE_DEFAULT_CAPTURE));
    }
    return add(
        new Expr.Capture(at, outer.name(), syntax.usual(), null),
        Types.referent(outer.type()),
        outer);
  }

  /** Adds a field for an object of this type, and returns the object as the body sees it. */
  public Term add(Expr.Capture written, Type object, @Nullable Entry source) {
    boolean byReference =
        written.holding() == Expr.Holding.REFERENCE || object.bare() instanceof Type.Function;
    if (!byReference && (!Types.isComplete(object) || Types.isVariablyModified(object))) {
      throw new Rejection(
          Diagnostic.error(written.at(), Problem.CAPTURE_WITHOUT_SIZE, written.name())
              .withHint(Remark.CAPTURE_BY_REFERENCE, written.name()));
    }
    Type type = byReference ? new Type.Pointer(object) : Types.deeplyUnqualified(object);
    List<Attribute> marks = byReference ? List.of(Annotations.CAPTURED_BY_REFERENCE) : List.of();
    var field = new Field(written.at(), written.name(), type, captures.size(), -1, marks);
    captures.add(new Capture(field, byReference, source, written.initializer()));
    return objectOf(captures.getLast());
  }

  private Term objectOf(Capture capture) {
    Term member = Terms.member(Terms.referent(new Term.Load(receiver)), capture.field);
    return capture.byReference ? Terms.dereference(member) : member;
  }
}
