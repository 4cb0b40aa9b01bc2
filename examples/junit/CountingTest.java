import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CountingTest {
    @Test
    @DisplayName("A new counter is at zero.")
    void startsAtZero() {
        assertEquals(0, new Counter(5).value());
    }

    /** It never passes its ceiling. */
    @ParameterizedTest
    @ValueSource(ints = {5, 6, 100})
    void stopsAtTheCeiling(int amount) {
        Counter counter = new Counter(5);
        counter.add(amount);
        assertEquals(5, counter.value(), "after adding " + amount);
    }
}
