package boxwood.check.state;

import boxwood.check.scope.Scope;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Rejection;
import boxwood.diagnostics.Span;
import boxwood.syntax.tree.TypeSyntax;
import boxwood.typed.Routine;
import boxwood.types.Layout;
import boxwood.types.Type;
import boxwood.types.Types;

/** Where a construct stands, and the unit's few parts that a layer may use from there. */
public record Site(
    Scope scope,
    Frame frame,
    Reporter reporter,
    Agenda agenda,
    SharedDeclarations shared,
    Nested nested,
    Generator generator) {
  private Site at(Scope otherScope, Frame otherFrame) {
    return new Site(otherScope, otherFrame, reporter, agenda, shared, nested, generator);
  }

  public Site in(Scope inner) {
    return at(inner, frame);
  }

  /** Whether C's rules hold: in a C file, and in the functions of C's headers. */
  public boolean isC() {
    return scope.isC() || frame.isOfSystemHeader();
  }

  public Site inBlock() {
    return in(scope.child(Scope.Kind.BLOCK));
  }

  /** A site that will never see anything declared after this moment. */
  public Site frozen() {
    return in(scope.frozen());
  }

  /** The start of a function's body. */
  public Site inside(Routine routine, Type.Function type) {
    Frame inner = frame.enter(routine, type);
    if (!inner.typeVariables().isEmpty()) {
      agenda.concreteNeeds().notePolymorphic(routine);
    }
    return at(scope.bodyOf(routine), inner);
  }

  /** Where a function must stand that the scope's memory will offer to other functions too. */
  public Site remembering() {
    Routine home = scope.remembering().routine();
    return at(home == scope.routine() ? scope : scope.within(home), frame.around(home));
  }

  /** A scope around this one, in the function that it belongs to. */
  public Site outIn(Scope outer) {
    return at(outer, frame.around(outer.routine()));
  }

  public Site atFileScope() {
    return at(scope.file(), frame.around(null));
  }

  public Type type(TypeSyntax syntax) {
    return nested.type(this, syntax);
  }

  /** For a construct that C can express only with the type's layout. */
  public void requireLayout(Span at, Type type, String construct) {
    if (Layout.of(type) == null && Types.mentionsVariable(type)) {
      needConcreteTypes(at, construct + " whose size depends on a type variable");
    } else if (Layout.of(type) == null) {
      throw Rejection.unsupported(at, construct + " whose size is known only at run time");
    }
  }

  /** Has the function specialized in every mode. Without a construct, it may also be boxed. */
  public void needConcreteTypes(Span at, @Nullable String construct) {
    if (frame.routine() != null && !frame.typeVariables().isEmpty()) {
      agenda.concreteNeeds().add(frame.routine(), at, construct);
    }
  }
}
