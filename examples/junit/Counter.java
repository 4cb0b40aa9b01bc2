public class Counter {
    private final int ceiling;
    private int value;

    public Counter(int ceiling) { this.ceiling = ceiling; }

    public int value() { return value; }

    public void add(int amount) { value = Math.min(value + amount, ceiling); }

    public void reset() { value = 0; }
}
