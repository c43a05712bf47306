package io.fabrictwin.model.llm.architecture;

import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Origin;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.function.LongBinaryOperator;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * An expression of an architecture's description, over whole numbers and truth values. It is written as in Python, but
 * {@code /} rounds down, and {@code a ?? b} is {@code a} if the config gives that and else {@code b}.
 *
 * @param number its value where a number is wanted
 * @param truth its value where a condition is wanted
 */
record Formula(ToLongFunction<ConfigScope> number, Predicate<ConfigScope> truth) {
    private static final int MAX_LENGTH = 500;
    private static final Pattern TOKEN = Pattern.compile("[A-Za-z_][\\w.]*|\\d+|'[^']*'|[=!<>]=|\\?\\?|\\S");
    private static final Map<String, LongBinaryOperator> SUMS = Map.of("+", Math::addExact, "-", Math::subtractExact);
    private static final Map<String, LongBinaryOperator> PRODUCTS =
            Map.of("*", Math::multiplyExact, "/", Math::floorDiv, "%", Math::floorMod);
    private static final Map<String, IntPredicate> COMPARISONS = Map.of(
            "==", sign -> sign == 0,
            "!=", sign -> sign != 0,
            "<", sign -> sign < 0,
            "<=", sign -> sign <= 0,
            ">", sign -> sign > 0,
            ">=", sign -> sign >= 0);

    static Formula of(Node node) {
        return parse(node.scalar("a formula"), node.origin());
    }

    static Formula parse(String text, Origin origin) {
        if (text.length() > MAX_LENGTH) {
            throw origin.error(
                    "a formula is past the limit of " + MAX_LENGTH + " characters; name its parts under let");
        }
        FormulaParser parser = new FormulaParser(text, origin);
        Formula formula = parser.expression();
        parser.expect("");
        return formula;
    }

    static Formula ofNumber(ToLongFunction<ConfigScope> number) {
        return new Formula(number, scope -> number.applyAsLong(scope) != 0);
    }

    private static Formula ofTruth(Predicate<ConfigScope> truth) {
        return new Formula(scope -> truth.test(scope) ? 1 : 0, truth);
    }

    private static Formula either(Predicate<ConfigScope> condition, Formula yes, Formula no) {
        return new Formula(
                scope -> (condition.test(scope) ? yes : no).value(scope),
                scope -> (condition.test(scope) ? yes : no).holds(scope));
    }

    long value(ConfigScope scope) {
        return number.applyAsLong(scope);
    }

    boolean holds(ConfigScope scope) {
        return truth.test(scope);
    }

    /** Recursive descent, from the loosest operator to the tightest. */
    private static final class FormulaParser {
        private final String text;
        private final Origin origin;
        private final List<String> tokens;
        private int next;

        FormulaParser(String text, Origin origin) {
            this.text = text;
            this.origin = origin;
            tokens = TOKEN.matcher(text).results().map(MatchResult::group).toList();
        }

        Formula expression() {
            if (peek(1).equals("??")) {
                String field = name();
                next++;
                return either(scope -> scope.has(field), named(field), expression());
            }
            Formula value = disjunction();
            if (!take("if")) {
                return value;
            }
            Formula condition = disjunction();
            expect("else");
            return either(condition.truth, value, expression());
        }

        private Formula disjunction() {
            Formula left = conjunction();
            return take("or") ? ofTruth(left.truth.or(disjunction().truth)) : left;
        }

        private Formula conjunction() {
            Formula left = negation();
            return take("and") ? ofTruth(left.truth.and(conjunction().truth)) : left;
        }

        private Formula negation() {
            return take("not") ? ofTruth(negation().truth.negate()) : comparison();
        }

        private Formula comparison() {
            Formula left = sum();
            if (take("in")) {
                String list = name();
                return ofTruth(scope -> scope.lists(list, left.value(scope)));
            }
            IntPredicate comparison = COMPARISONS.get(peek(0));
            if (comparison == null) {
                return left;
            }
            next++;
            Formula right = sum();
            return ofTruth(scope -> comparison.test(Long.compare(left.value(scope), right.value(scope))));
        }

        private Formula sum() {
            return chain(SUMS, () -> chain(PRODUCTS, this::atom));
        }

        private Formula chain(Map<String, LongBinaryOperator> operators, Supplier<Formula> operand) {
            Formula result = operand.get();
            while (operators.containsKey(peek(0))) {
                LongBinaryOperator operator = Objects.requireNonNull(operators.get(tokens.get(next++)));
                Formula left = result;
                Formula right = operand.get();
                result = ofNumber(scope -> {
                    try {
                        return operator.applyAsLong(left.value(scope), right.value(scope));
                    } catch (ArithmeticException e) {
                        throw scope.error("'" + text + "' (" + origin
                                + ") divides by zero or overflows; check the fields that it names");
                    }
                });
            }
            return result;
        }

        private Formula atom() {
            if (take("(")) {
                Formula inner = expression();
                expect(")");
                return inner;
            }
            if (peek(0).matches("\\d{1,18}")) {
                long constant = Long.parseLong(tokens.get(next++));
                return ofNumber(scope -> constant);
            }
            String name = name();
            if (take("(")) {
                String field = name();
                expect(")");
                return switch (name) {
                    case "has" -> ofTruth(scope -> scope.has(field));
                    case "is_null" -> ofTruth(scope -> scope.isNull(field));
                    case "len" -> ofNumber(scope -> scope.length(field));
                    default -> throw origin.error("'" + text + "' calls " + name + "; use has, is_null or len");
                };
            }
            return take("[") ? element(name) : named(name);
        }

        /** {@code list[index] == 'text'}, where the list may also be a string of letters. */
        private Formula element(String list) {
            Formula index = expression();
            expect("]");
            expect("==");
            String quoted = token("'.*'", "a 'quoted' text");
            String wanted = quoted.substring(1, quoted.length() - 1);
            return ofTruth(scope -> scope.element(list, index.value(scope)).equals(wanted));
        }

        private static Formula named(String name) {
            if (name.equalsIgnoreCase("true") || name.equalsIgnoreCase("false")) {
                return ofTruth(scope -> name.equalsIgnoreCase("true"));
            }
            return new Formula(scope -> scope.number(name), scope -> scope.flag(name));
        }

        private String name() {
            return token("[A-Za-z_].*", "a name or a number");
        }

        void expect(String wanted) {
            token(Pattern.quote(wanted), wanted.isEmpty() ? "an operator" : "'" + wanted + "'");
        }

        private String token(String pattern, String what) {
            String token = peek(0);
            if (!token.matches(pattern)) {
                throw origin.error("'" + text + "' is no formula; put " + what
                        + (token.isEmpty() ? " at its end" : " in place of '" + token + "'"));
            }
            next++;
            return token;
        }

        private boolean take(String token) {
            boolean found = peek(0).equals(token);
            next += found ? 1 : 0;
            return found;
        }

        private String peek(int ahead) {
            return next + ahead < tokens.size() ? tokens.get(next + ahead) : "";
        }
    }
}
