package io.fabrictwin.model.workload.program;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.Spelling;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.hardware.Cluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.LongBinaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Reads an expression by recursive descent. It knows whole numbers and arithmetic, and nothing else can be evaluated.
 * Operators bind and divide as Python's do, so that {@code (rank - 1) % ranks} is a rank.
 */
final class ExpressionParser {
    /** This bounds the depth of the parse and of the evaluation too. */
    private static final int MOST_TOKENS = 400;

    private static final String NUMBER = "(?:\\d[\\d_]*(?:\\.\\d*)?|\\.\\d+)(?:[eE][+-]?\\d+)?";
    private static final Pattern LITERAL = Pattern.compile("[+-]?" + NUMBER + "\\s*[A-Za-zµμ]*");
    private static final Pattern TOKEN =
            Pattern.compile(NUMBER + "(?:\\s*(?!(?:and|or)\\b)[A-Za-zµμ]+\\b)?|[A-Za-z_]\\w*|[<>=!]=|\\S");
    private static final List<String> COMPARISONS = List.of("==", "!=", "<=", ">=", "<", ">");

    private final String text;
    private final Origin origin;
    private final String field;
    private final ValueType<Long> literals;
    private final Scope scope;
    private final List<String> tokens;
    private int next;
    private boolean hasUnit;

    ExpressionParser(String text, Origin origin, String field, ValueType<Long> literals, Scope scope) {
        this.text = text;
        this.origin = origin;
        this.field = field;
        this.literals = literals;
        this.scope = scope;
        tokens = TOKEN.matcher(text.replace('\u00a0', ' '))
                .results()
                .limit(MOST_TOKENS + 1)
                .map(MatchResult::group)
                .toList();
        if (tokens.size() > MOST_TOKENS) {
            throw origin.error(field + ": the expression is past the limit of " + MOST_TOKENS
                    + " names, numbers and signs; move parts of it into params");
        }
    }

    Expression whole() {
        if (LITERAL.matcher(text).matches()) {
            return literal(text, literals);
        }
        Expression expression = or();
        end();
        if (literals.shape() == ValueType.Shape.TIME && !hasUnit) {
            throw error("has no unit; write a time such as 'k * 5us'");
        }
        return expression;
    }

    /** Expressions with commas between them. */
    List<Expression> list() {
        List<Expression> items = new ArrayList<>();
        do {
            items.add(or());
        } while (take(","));
        end();
        return items;
    }

    private void end() {
        if (next < tokens.size()) {
            throw unexpected("an operator (+ - * / % == != < <= > >= and or)");
        }
    }

    private Expression or() {
        Expression result = and();
        while (take("or")) {
            Expression left = result;
            Expression right = and();
            result = bindings -> truth(left.at(bindings) != 0 || right.at(bindings) != 0);
        }
        return result;
    }

    private Expression and() {
        Expression result = not();
        while (take("and")) {
            Expression left = result;
            Expression right = not();
            result = bindings -> truth(left.at(bindings) != 0 && right.at(bindings) != 0);
        }
        return result;
    }

    private Expression not() {
        if (take("not")) {
            Expression operand = not();
            return bindings -> truth(operand.at(bindings) == 0);
        }
        Expression left = sum();
        if (!COMPARISONS.contains(peek())) {
            return left;
        }
        Expression comparison = binary(left, tokens.get(next++), sum());
        if (COMPARISONS.contains(peek())) {
            throw error("chains comparisons; join them with 'and'");
        }
        return comparison;
    }

    private Expression sum() {
        Expression result = product();
        while (List.of("+", "-").contains(peek())) {
            result = binary(result, tokens.get(next++), product());
        }
        return result;
    }

    private Expression product() {
        Expression result = operand();
        while (List.of("*", "/", "%").contains(peek())) {
            result = binary(result, tokens.get(next++), operand());
        }
        return result;
    }

    private Expression binary(Expression left, String sign, Expression right) {
        LongBinaryOperator operator =
                switch (sign) {
                    case "+" -> Math::addExact;
                    case "-" -> Math::subtractExact;
                    case "*" -> Math::multiplyExact;
                    case "/" -> (a, b) -> b == -1 ? Math.negateExact(a) : Math.floorDiv(a, b);
                    case "%" -> Math::floorMod;
                    case "==" -> (a, b) -> truth(a == b);
                    case "!=" -> (a, b) -> truth(a != b);
                    case "<" -> (a, b) -> truth(a < b);
                    case "<=" -> (a, b) -> truth(a <= b);
                    case ">" -> (a, b) -> truth(a > b);
                    default -> (a, b) -> truth(a >= b);
                };
        String source = text;
        return bindings -> {
            long second = right.at(bindings);
            try {
                return operator.applyAsLong(left.at(bindings), second);
            } catch (ArithmeticException e) {
                throw new IllegalArgumentException(
                        "'" + source + "' " + (second == 0 ? "divides by 0" : "passes 2^63") + "; change its numbers",
                        e);
            }
        };
    }

    private Expression operand() {
        if (take("-")) {
            return binary(Expression.constant(0), "-", operand());
        }
        if (peek().equals("(")) {
            return bracketed();
        }
        String token = peek();
        if (token.matches("\\.?\\d.*")) {
            next++;
            boolean plain = token.matches(NUMBER);
            hasUnit |= !plain;
            return literal(token, plain ? Types.longInteger() : literals);
        }
        if (!token.matches("[A-Za-z_]\\w*")) {
            throw unexpected("a number, a name or '('");
        }
        next++;
        return switch (token.toLowerCase(Locale.ROOT)) {
            case "node" -> placeOf(bracketed(), false);
            case "domain" -> placeOf(bracketed(), true);
            default ->
                scope.find(token)
                        .orElseThrow(() -> origin.error(field + ": '" + token
                                + "' is not a param or a loop index; write a number, or one of "
                                + String.join(", ", scope.names()) + Spelling.hint(token, scope.names())));
        };
    }

    private Expression placeOf(Expression argument, boolean domain) {
        Cluster cluster = scope.cluster;
        Expression rank = argument.within("the rank in '" + text + "'", 0, cluster.ranks() - 1L);
        return bindings -> domain ? cluster.domain((int) rank.at(bindings)) : cluster.nodeOf((int) rank.at(bindings));
    }

    private Expression bracketed() {
        if (!take("(")) {
            throw unexpected("'('");
        }
        Expression inner = or();
        if (!take(")")) {
            throw unexpected("')'");
        }
        return inner;
    }

    private Expression literal(String digits, ValueType<Long> type) {
        return Expression.constant(Fields.parse(new Node.Scalar(digits, origin), field, type));
    }

    private static long truth(boolean condition) {
        return condition ? 1 : 0;
    }

    private String peek() {
        return next < tokens.size() ? tokens.get(next) : "";
    }

    private boolean take(String token) {
        boolean found = peek().equalsIgnoreCase(token);
        next += found ? 1 : 0;
        return found;
    }

    private BadInputException unexpected(String wanted) {
        return error(
                (peek().isEmpty() ? "ends" : "has '" + peek() + "'") + " where " + wanted + " should come; mend it");
    }

    private BadInputException error(String message) {
        return origin.error(field + ": '" + text + "' " + message);
    }
}
