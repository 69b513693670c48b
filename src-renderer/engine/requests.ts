import {
  keepPreviousData,
  QueryClient,
  useMutation,
  useQuery,
  type Query,
  type UseMutationResult,
  type UseQueryResult,
} from '@tanstack/react-query';
import type { InputOf, OutputOf, RequestName } from '#shared/contract/index.ts';
import { toastError } from '../ui/toast.tsx';
import { call } from './bridge.ts';

// The engine is local, so requests go out with the network down and are not retried.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { networkMode: 'always', retry: false, refetchOnWindowFocus: false, gcTime: 60_000 },
    mutations: { networkMode: 'always' },
  },
});

interface RequestOptions {
  enabled?: boolean;
  /** Shows the last answer while the one for a new input loads, as a search box wants. */
  keepPrevious?: boolean;
  /** For answers that only a `stale` event can change: mounting does not ask again. */
  staleTime?: number;
  refetchOnWindowFocus?: boolean;
}

/** Asks when mounted, and again whenever the engine says that the answer is stale. */
export function useRequest<Name extends RequestName>(
  name: Name,
  input: InputOf<Name>,
  { keepPrevious, ...options }: RequestOptions = {},
): UseQueryResult<OutputOf<Name>> {
  return useQuery<OutputOf<Name>>({
    queryKey: [name, input],
    queryFn: () => call(name, input),
    ...(keepPrevious && { placeholderData: keepPreviousData }),
    ...options,
  });
}

/** `useAction('chat.cancel').mutate({ chat })`. A failure is shown as a toast. */
export function useAction<Name extends RequestName>(
  name: Name,
): UseMutationResult<OutputOf<Name>, Error, InputOf<Name>> {
  return useMutation<OutputOf<Name>, Error, InputOf<Name>>({
    mutationFn: (input) => call(name, input),
    onError: toastError,
  });
}

/** Like `useAction`, outside React or where nothing waits for the answer. */
export function fire<Name extends RequestName>(name: Name, input: InputOf<Name>): void {
  call(name, input).catch(toastError);
}

/** Asks again for `name`. A window shows one project, so only a chat's id narrows the `scope`. */
export function refresh(name: RequestName, scope?: string): void {
  const scopeIsChat = scope !== undefined && !/[/\\]/.test(scope);
  const predicate = (query: Query): boolean => {
    const { chat = scope } = query.queryKey[1] as { chat?: string };
    return !scopeIsChat || chat === scope;
  };
  const filters = { queryKey: [name], predicate };
  // An answer that is still on its way may be from before the change.
  void queryClient.cancelQueries(filters).then(() => queryClient.invalidateQueries(filters));
}
