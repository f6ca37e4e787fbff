package boxwood.flow;

import boxwood.diagnostics.Nullable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * The order in which the events of one function can follow each other. What an event is, is up to
 * the analysis; they compare by identity. Only events and the places where paths meet have nodes.
 */
final class FlowGraph<E> {
  /** A point just after an event, or with none, a place where paths meet. */
  static final class Node<E> {
    private final int number;
    @Nullable private final E event;
    private final List<Node<E>> successors = new ArrayList<>(1);
    private final List<Node<E>> predecessors = new ArrayList<>(1);

    private Node(int number, @Nullable E event) {
      this.number = number;
      this.event = event;
    }

    void leadTo(Node<E> next) {
      successors.add(next);
      next.predecessors.add(this);
    }
  }

  private final List<Node<E>> nodes = new ArrayList<>();
  private final Node<E> entry = add(null);

  Node<E> entry() {
    return entry;
  }

  Node<E> add(@Nullable E event) {
    nodes.add(new Node<>(nodes.size(), event));
    return nodes.getLast();
  }

  /**
   * The facts that hold on some path to each event. An event that is never reached has no entry.
   *
   * @param effect changes the facts before an event into those after it
   */
  Map<E, BitSet> before(BitSet initial, BiConsumer<E, BitSet> effect) {
    return solve(List.of(entry), initial, effect, node -> node.successors);
  }

  /**
   * The facts that hold on some path from each event.
   *
   * @param effect changes the facts after an event into those before it
   */
  Map<E, BitSet> after(BiConsumer<E, BitSet> effect) {
    return solve(nodes.reversed(), new BitSet(), effect, node -> node.predecessors);
  }

  private Map<E, BitSet> solve(
      List<Node<E>> starts,
      BitSet initial,
      BiConsumer<E, BitSet> effect,
      Function<Node<E>, List<Node<E>>> onward) {
    var arriving = new BitSet[nodes.size()];
    var isPending = new boolean[nodes.size()];
    var pending = new ArrayDeque<>(starts);
    for (Node<E> start : starts) {
      arriving[start.number] = (BitSet) initial.clone();
      isPending[start.number] = true;
    }
    while (!pending.isEmpty()) {
      Node<E> node = pending.removeFirst();
      isPending[node.number] = false;
      var leaving = (BitSet) arriving[node.number].clone();
      if (node.event != null) {
        effect.accept(node.event, leaving);
      }
      for (Node<E> next : onward.apply(node)) {
        if (grows(arriving, next.number, leaving) && !isPending[next.number]) {
          isPending[next.number] = true;
          pending.add(next);
        }
      }
    }
    var facts = new IdentityHashMap<E, BitSet>();
    for (Node<E> node : nodes) {
      if (node.event != null && arriving[node.number] != null) {
        facts.computeIfAbsent(node.event, _ -> new BitSet()).or(arriving[node.number]);
      }
    }
    return facts;
  }

  private static boolean grows(BitSet[] arriving, int number, BitSet more) {
    BitSet known = arriving[number];
    if (known == null) {
      arriving[number] = (BitSet) more.clone();
      return true;
    }
    int count = known.cardinality();
    known.or(more);
    return known.cardinality() != count;
  }
}
