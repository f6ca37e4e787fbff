package boxwood.check.generate;

import boxwood.check.resolve.Transfers;
import boxwood.check.scope.Entry;
import boxwood.check.scope.LifetimeFunctions;
import boxwood.check.scope.Scope;
import boxwood.check.state.Generator;
import boxwood.check.state.Site;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Span;
import boxwood.types.Basic;
import boxwood.types.Forall;
import boxwood.types.LibraryItem;
import boxwood.types.Type;
import boxwood.types.Types;
import java.util.List;

/** Finds the class that writes each kind of function. */
public final class Generators implements Generator {
  @Override
  public LifetimeFunctions lifetimeFunctions(Site site, Type type) {
    return type instanceof Type.Instance reducer
        ? new ReducerFunctions(site, reducer)
        : new GeneratedFunctions(site, Span.BUILT_IN, type, Forall.NONE);
  }

  @Override
  public boolean supplies(Scope scope, String name) {
    return scope.items().isNamed(LibraryItem.DESCRIPTOR, name)
        || scope.items().isNamed(LibraryItem.IDENTITY, name)
        || Transfers.isMover(scope, name)
        || scope.items().isNamed(LibraryItem.LEAF, name)
        || scope.items().isNamed(LibraryItem.EXTENDS, name);
  }

  @Override
  @Nullable
  public Entry function(Site site, String name, List<List<Type>> operands) {
    if (!Transfers.isMover(site.scope(), name)) {
      return Descriptors.entry(site, name, operands);
    }
    Type type = operands.size() == 1 ? Types.referent(operands.getFirst().getFirst()) : Basic.VOID;
    return MoveFunctions.entry(
        site, name, type, site.scope().items().isNamed(LibraryItem.TAKE, name));
  }

  @Override
  @Nullable
  public Entry mover(Site site, Type type) {
    return MoveFunctions.entry(site, "move", type, false);
  }

  @Override
  public List<Entry> callOperators(Site site, Type callable) {
    return new CallOperators(site).of(Types.referent(callable).bare());
  }

  @Override
  public List<Entry> erasingConstructors(Site site, Type.Instance holder, List<Type> sources) {
    return ErasedTypes.constructors(site, holder, sources);
  }
}
