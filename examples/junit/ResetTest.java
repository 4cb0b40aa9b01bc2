import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class ResetTest {
    @Test
    void goesBackToZero() {
        Counter counter = new Counter(5);
        counter.add(3);
        counter.reset();
        assertEquals(0, counter.value());
    }
}
